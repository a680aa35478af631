import { complete } from '@muster/agents';
import { renderPrefix } from './prompt';

const profile = complete({ name: 'scout', title: 'Scout', persona: 'e\u0301👩‍👩‍👧𝒳'.repeat(3) });

it('cuts the profile block only between whole characters, and says by how much', () => {
  const whole = renderPrefix({ ...profile, systemPrompt: '' }, [], 1_000).prefix;
  const characters = [...new Intl.Segmenter().segment(whole)].map(({ segment }) => segment);
  const boundaries = characters.map((_, index) => characters.slice(0, index).join(''));
  const originalChars = [...whole].length;

  for (let max = 1; max < originalChars; max++) {
    const kept = boundaries.findLast((text) => [...text].length <= max);
    expect(renderPrefix({ ...profile, systemPrompt: '' }, [], max)).toEqual({
      prefix: kept,
      truncation: { originalChars, keptChars: [...kept].length },
    });
  }
  expect(renderPrefix(profile, [], originalChars).truncation).toBeNull();
});

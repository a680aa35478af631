import { fileStream, PART_BYTES, storeNextPart } from './file.decisions';

function partsOf(file: Buffer) {
  const parts = [];
  for (let state = fileStream.initial, event; ([event] = storeNextPart(state, file)) && event; state = event.data)
    parts.push(event.data);
  return parts;
}

it.each([
  ['nothing', Buffer.alloc(0), ['utf8']],
  ['text with a byte-order mark', Buffer.from('\uFEFFé\r\n'), ['utf8']],
  ['long text', Buffer.from('ééé\n'.repeat(PART_BYTES / 5)), ['utf8', 'utf8']],
  ['a NUL', Buffer.from('a\0'), ['base64']],
  ['bytes that are not UTF-8', Buffer.alloc(PART_BYTES + 1, 0xff), ['base64', 'base64']],
])('stores %s exactly', (_, file, encodings) => {
  const parts = partsOf(file);
  expect(parts.map(({ encoding }) => encoding)).toEqual(encodings);
  expect(Buffer.concat(parts.map(({ content, encoding }) => Buffer.from(content, encoding))).equals(file)).toBe(true);
});

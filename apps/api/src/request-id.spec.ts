import { isUUID } from 'class-validator';
import { newRequestId } from './request-id';

it('makes distinct version 7 UUIDs that begin with the time', () => {
  jest.spyOn(Date, 'now').mockReturnValue(0x019f_1234_5678);
  const ids = [newRequestId(), newRequestId()];
  jest.restoreAllMocks();
  expect(ids.filter((id) => isUUID(id, 7) && id.startsWith('019f1234-5678-'))).toHaveLength(2);
  expect(ids[0]).not.toBe(ids[1]);
});

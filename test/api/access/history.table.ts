import { OVERSEERS } from './who';

export const ACCESS = {
  'GET /v1/admin/audit': OVERSEERS,
};

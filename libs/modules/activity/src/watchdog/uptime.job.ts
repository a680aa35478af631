import { sleep } from '@muster/async';
import type { HeldLease, LeasedJob } from '@muster/projections';
import { Injectable } from '@nestjs/common';
import { UptimeService } from './uptime.service';

const CONFIRM_EVERY_MS = 2_000;

/** Tells a watchdog that runs in another process that some process is taking reports. */
@Injectable()
export class UptimeJob implements LeasedJob {
  readonly name = 'uptime';
  readonly role = 'api';

  constructor(private readonly uptime: UptimeService) {}

  async run({ ended }: HeldLease): Promise<void> {
    while (await sleep(CONFIRM_EVERY_MS, ended)) await this.uptime.confirm();
  }
}

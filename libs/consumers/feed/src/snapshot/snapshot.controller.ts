import { BusController } from '@muster/cqrs';
import { StreamedItems } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { GetSnapshot, type RegistrySnapshot } from './snapshot.queries';

@ApiTags('Events')
@Controller()
export class SnapshotController extends BusController {
  @Get('v1/events/snapshot')
  @Route('Read the registry, with the cursor to follow it from', { access: 'feed:read' })
  @StreamedItems()
  getSnapshot(@CurrentCaller() caller: Caller): Promise<RegistrySnapshot> {
    return this.queries.execute(new GetSnapshot({ caller }));
  }
}

import { IdentityModule } from '@muster/identity';
import { Module } from '@nestjs/common';
import { EventStreams } from './http/event-streams';
import { FeedController } from './http/feed.controller';
import { Cursors } from './read-models/cursors';
import { Feed } from './read-models/feed';
import { GetSnapshotHandler, ReadFeedHandler } from './read-models/feed-queries';
import { RegistryAt } from './read-models/registry-at';
import { Sight } from './read-models/sight';

@Module({
  imports: [IdentityModule],
  controllers: [FeedController],
  providers: [Cursors, EventStreams, Feed, RegistryAt, Sight, ReadFeedHandler, GetSnapshotHandler],
  exports: [Cursors, Feed],
})
export class FeedModule {}

import type { Feature } from '@muster/cqrs';
import { OrgChartOrder } from './org-chart.service';
import { PastPresence } from './past-presence.service';
import { PresenceViews } from './presence-view.service';
import { PresenceController } from './presence.controller';
import { PresenceQueries } from './presence.queries';

export const presenceFeature: Feature = {
  controllers: [PresenceController],
  providers: [OrgChartOrder, PastPresence, PresenceQueries, PresenceViews],
};

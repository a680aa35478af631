import { Settings } from '@muster/config';
import { withHandlers } from '@muster/cqrs';
import { Clock, IdGenerator } from '@muster/domain';
import {
  EventCatalogue,
  EventLog,
  EventReader,
  Idempotency,
  Keyring,
  LogSubscription,
  Redactions,
  Streams,
} from '@muster/event-store';
import { RateLimit } from '@muster/http';
import { OidcSettings } from '@muster/identity';
import { Logger } from '@muster/logging';
import { Metrics } from '@muster/observability';
import { Projections } from '@muster/projections';
import { Module, type DynamicModule, type InjectionToken, type OnModuleInit, type Provider } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { CqrsModule } from '@nestjs/cqrs';
import { Db } from 'mongodb';
import { MODULES, PORTS } from './modules';
import type { Platform } from './platform';

/** The one Nest module, assembled from the manifests. The linter, and not Nest, keeps Muster's modules apart. */
@Module({ imports: [CqrsModule.forRoot()] })
export class AppModule implements OnModuleInit {
  constructor(
    private readonly moduleRef: ModuleRef,
    private readonly projections: Projections,
  ) {}

  static on(platform: Platform): DynamicModule {
    const features = MODULES.flatMap((module) => module.features);
    return {
      module: AppModule,
      imports: features.flatMap(({ imports = [] }) => imports),
      controllers: features.flatMap(({ controllers = [] }) => controllers),
      providers: [
        ...platformProviders(platform),
        ...PORTS,
        ...features.flatMap(({ providers = [] }) => providers.flatMap(withHandlers)),
        ...MODULES.flatMap(({ providers = [], projections = [], reactors = [], jobs = [] }) => [
          ...providers,
          ...projections,
          ...reactors,
          ...jobs,
        ]),
      ],
    };
  }

  onModuleInit(): void {
    for (const { projections = [], reactors = [], jobs = [] } of MODULES) {
      for (const projection of projections) this.projections.add(this.moduleRef.get(projection));
      for (const reactor of reactors) this.projections.addReactor(this.moduleRef.get(reactor));
      for (const job of jobs) this.projections.addJob(this.moduleRef.get(job));
    }
  }
}

function platformProviders(platform: Platform): Provider[] {
  const services: [InjectionToken, unknown][] = [
    [Clock, platform.clock],
    [Db, platform.db],
    [EventCatalogue, platform.catalogue],
    [EventLog, platform.log],
    [EventReader, platform.reader],
    [Idempotency, platform.idempotency],
    [IdGenerator, platform.ids],
    [Keyring, platform.keyring],
    [Logger, platform.logger],
    [LogSubscription, platform.subscription],
    [Metrics, platform.metrics],
    [OidcSettings, platform.oidc],
    [Projections, platform.projections],
    [RateLimit, new RateLimit(platform.settings.rateLimit)],
    [Redactions, platform.redactions],
    [Settings, platform.settings],
    [Streams, platform.streams],
  ];
  return services.map(([provide, useValue]) => ({ provide, useValue }));
}

import { Reply } from '@muster/http';
import { Route } from '@muster/identity';
import { Health, type Readiness } from '@muster/observability';
import { asSinglePage, type Page } from '@muster/paging';
import { Projections, type ProjectionStatus } from '@muster/projections';
import { Controller, Delete, Get, Param, Post, UseGuards } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { MetricsGuard } from './metrics.guard';
import { Scraper } from './scraper.service';

/** The response of the liveness check. */
export interface Heartbeat {
  status: 'live';
}

@ApiTags('Operations')
@Controller()
export class OperationsController {
  constructor(
    private readonly health: Health,
    private readonly scraper: Scraper,
    private readonly projections: Projections,
  ) {}

  @Get('health/live')
  @Route('Whether the process answers at all', { access: 'public' })
  getLiveness(): Heartbeat {
    return { status: 'live' };
  }

  @Get('health/ready')
  @Route('Whether every store is up and every projection built; 503, with the same body, if not', {
    access: 'public',
  })
  async getReadiness(@Reply() reply: FastifyReply): Promise<Readiness> {
    const readiness = await this.health.readiness();
    if (readiness.status !== 'ready') void reply.status(503).header('retry-after', '1');
    return readiness;
  }

  @Get('metrics')
  @UseGuards(MetricsGuard)
  @Route('Metrics for Prometheus; a server that other machines can reach needs MUSTER_METRICS_TOKEN', {
    // MetricsGuard authenticates this route.
    access: 'public',
    produces: 'text/plain',
  })
  getMetrics(@Reply() reply: FastifyReply): Promise<string> {
    void reply.type(prometheusContentType);
    return this.scraper.prometheusText();
  }

  @Get('v1/admin/projections')
  @Route('List the projections and reactors, with their progress', { access: 'operator' })
  async listProjections(): Promise<Page<ProjectionStatus>> {
    return asSinglePage(await this.projections.status());
  }

  @Post('v1/admin/projections/:name/rebuild')
  @Route('Rebuild a projection beside the live one, and then switch', { access: 'operator', status: 202 })
  rebuildProjection(@Param('name') name: string): Promise<ProjectionStatus> {
    return this.projections.rebuild(name);
  }

  @Delete('v1/admin/projections/:name/rebuild')
  @Route('Cancel a rebuild; reads stay on the live projection', { access: 'operator' })
  cancelRebuild(@Param('name') name: string): Promise<ProjectionStatus> {
    return this.projections.cancelRebuild(name);
  }
}

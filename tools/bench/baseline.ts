// The service that Muster replaces: Nest, Fastify and MongoDB, with the same token check and no history.
import 'reflect-metadata';
import { OidcIssuer, type OidcSettings } from '@muster/identity';
import {
  Body,
  Controller,
  Get,
  Module,
  NotFoundException,
  Param,
  Put,
  UnauthorizedException,
  type CanActivate,
  type ExecutionContext,
  type PipeTransform,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { IsOptional, IsString, validateOrReject } from 'class-validator';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { MongoClient } from 'mongodb';

const { PORT = '', MONGODB_URL = '', OIDC_ISSUER = '' } = process.env;

class Changes {
  @IsString() title!: string;
  @IsOptional() @IsString() persona?: string;
}

const db = new MongoClient(MONGODB_URL, { writeConcern: { journal: true }, ignoreUndefined: true }).db();
const agents = db.collection<{ _id: string } & Changes>('agents');

const validated: PipeTransform<object, Promise<Changes>> = {
  async transform(body) {
    const changes = Object.assign(new Changes(), body);
    await validateOrReject(changes, { whitelist: true });
    return changes;
  },
};

class TokenGuard implements CanActivate {
  private readonly issuer = new OidcIssuer({
    issuer: OIDC_ISSUER,
    groupsClaim: 'groups',
    audiences: ['muster'] as readonly string[],
  } as OidcSettings);
  private readonly expiries = new LRUCache<string, number>({ max: 1_000, ttl: 60_000 });

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { authorization = '' } = context.switchToHttp().getRequest<FastifyRequest>().headers;
    const token = /^bearer +(\S+)$/i.exec(authorization)?.[1];
    if (token === undefined) throw new UnauthorizedException();
    if ((this.expiries.get(token) ?? 0) > Date.now()) return true;
    this.expiries.set(token, (await this.issuer.verifyAccessToken(token)).expiresAt);
    return true;
  }
}

@Controller('agents/:id')
class AgentsController {
  @Get()
  async read(@Param('id') _id: string): Promise<object> {
    const agent = await agents.findOne({ _id });
    if (!agent) throw new NotFoundException();
    return agent;
  }

  @Put()
  async write(@Param('id') _id: string, @Body(validated) changes: Changes): Promise<object> {
    await agents.updateOne({ _id }, { $set: changes }, { upsert: true });
    return { id: _id };
  }
}

/** Each collection holds the items of one of Muster's lists, under an index by name. */
@Controller('lists/:list')
class ListsController {
  @Get()
  async page(@Param('list') list: string): Promise<object> {
    const options = { sort: { name: 1 }, limit: 50, projection: { _id: 0 } } as const;
    return { items: await db.collection(`list.${list}`).find({}, options).toArray() };
  }
}

@Module({ controllers: [AgentsController, ListsController] })
class BaselineModule {}

void NestFactory.create(BaselineModule, new FastifyAdapter(), { logger: ['error'] }).then(async (app) => {
  await app.useGlobalGuards(new TokenGuard()).listen(PORT, '127.0.0.1');
  console.log('Listening');
});

import { MAX_CONTEXT_TOKENS } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import {
  AsOfPageQuery,
  Decimal,
  Integer,
  Nested,
  optionalOrNull,
  PartialOf,
  singleLine,
  Text,
  TextList,
  VersionAsETag,
} from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { DeleteEntry, SaveEntry } from '../entries/entry.commands';
import { mustExist } from '../entries/entry.decisions';
import { EntryFields } from '../entries/entry.dto';
import { GetEntry, ListEntries } from '../entries/entry.queries';
import { modelStream, type Model, type ModelPrices } from './model.events';

const DEFAULTS = { thinkingLevels: [], contextSize: null, prices: null };

const MAX_PRICE = 10_000_000;

const PRICE = { expected: `cents for a million tokens, from 0 to ${MAX_PRICE}`, min: 0, max: MAX_PRICE };

class ModelPriceFields implements ModelPrices {
  @Decimal(PRICE) input!: number;
  @Decimal(PRICE) output!: number;
  @Decimal(PRICE, { optional: true, description: '`input`, when left out.' }) cachedInput?: number;
  @Decimal(PRICE, { optional: true, description: '`input`, when left out.' }) cacheWrite?: number;
}

class ModelFields extends EntryFields {
  @Text(singleLine(200)) adapterId!: string;
  @Text(singleLine(200)) modelId!: string;
  @TextList(singleLine(64), 20, { optional: true, description: "What an agent's `effort` may be." })
  thinkingLevels?: string[];
  @Integer(1, MAX_CONTEXT_TOKENS, optionalOrNull) contextSize?: number | null;
  @Nested(ModelPriceFields, {
    ...optionalOrNull,
    description: 'In cents for a million tokens. They win over the built-in table.',
  })
  prices?: ModelPrices | null;
}

class ModelChanges extends PartialOf(ModelFields) {}

@ApiTags('Models')
@VersionAsETag()
@Controller('v1/admin/models')
export class ModelsController extends BusController {
  @Post()
  @Route('Add a model', { access: 'settings:write', status: 201, repeatable: true })
  createModel(@CurrentCaller() caller: Caller, @Body() fields: ModelFields): Promise<Model> {
    return this.commands.execute(new SaveEntry(caller, modelStream, undefined, () => ({ ...DEFAULTS, ...fields })));
  }

  @Get()
  @Route('List the models', { access: 'agents:read' })
  listModels(@CurrentCaller() caller: Caller, @Query() page: AsOfPageQuery): Promise<Page<Model>> {
    return this.queries.execute(new ListEntries(caller, modelStream, page));
  }

  @Get(':entryId')
  @Route('Read a model', { access: 'agents:read' })
  getModel(@CurrentCaller() caller: Caller, @Param('entryId') id: string): Promise<Model> {
    return this.queries.execute(new GetEntry(caller, modelStream, id));
  }

  @Put(':entryId')
  @Route('Replace a model', { access: 'settings:write', conditional: true })
  putModel(@CurrentCaller() caller: Caller, @Param('entryId') id: string, @Body() fields: ModelFields): Promise<Model> {
    return this.patchModel(caller, id, { ...DEFAULTS, ...fields });
  }

  @Patch(':entryId')
  @Route('Change some fields of a model', { access: 'settings:write', conditional: true })
  patchModel(
    @CurrentCaller() caller: Caller,
    @Param('entryId') id: string,
    @Body() changes: ModelChanges,
  ): Promise<Model> {
    const revise = mustExist(modelStream, (existing) => ({ ...existing, ...changes }));
    return this.commands.execute(new SaveEntry(caller, modelStream, id, revise));
  }

  @Delete(':entryId')
  @Route('Delete a model', { access: 'settings:write', status: 204, conditional: true })
  deleteModel(@CurrentCaller() caller: Caller, @Param('entryId') id: string): Promise<void> {
    return this.commands.execute(new DeleteEntry(caller, modelStream, id));
  }
}

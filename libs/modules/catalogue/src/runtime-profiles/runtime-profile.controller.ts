import { BusController } from '@muster/cqrs';
import {
  AsOfPageQuery,
  anyText,
  OneOf,
  optional,
  optionalOrNull,
  PageQuery,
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
import { GetEntry, ListEntries, ListEntryVersions, type EntryVersionInfo } from '../entries/entry.queries';
import {
  PROTOCOL_FAMILIES,
  runtimeProfileStream,
  type RuntimeProfile,
  type RuntimeProfileTerms,
} from './runtime-profile.events';

const DEFAULTS = { fixedArgs: [], description: null };

class RuntimeProfileFields extends EntryFields {
  @Text(singleLine(200)) name!: string;
  @OneOf(PROTOCOL_FAMILIES) protocolFamily!: RuntimeProfile['protocolFamily'];
  @Text(singleLine(1_024), { description: 'For the runtime. Muster never runs it.' }) command!: string;
  @TextList(anyText(1_024), 100, optional) fixedArgs?: string[];
  @Text(anyText(10_000), optionalOrNull) description?: string | null;
}

class RuntimeProfileChanges extends PartialOf(RuntimeProfileFields) {}

export interface RuntimeProfileVersion extends RuntimeProfileTerms, EntryVersionInfo {}

@ApiTags('Runtime profiles')
@VersionAsETag()
@Controller('v1/admin/runtime-profiles')
export class RuntimeProfilesController extends BusController {
  @Post()
  @Route('Add a runtime profile', { access: 'settings:write', scanned: true, status: 201, repeatable: true })
  createRuntimeProfile(@CurrentCaller() caller: Caller, @Body() fields: RuntimeProfileFields): Promise<RuntimeProfile> {
    return this.commands.execute(
      new SaveEntry(caller, runtimeProfileStream, undefined, () => ({ ...DEFAULTS, ...fields })),
    );
  }

  @Get()
  @Route('List the runtime profiles', { access: 'agents:read' })
  listRuntimeProfiles(@CurrentCaller() caller: Caller, @Query() page: AsOfPageQuery): Promise<Page<RuntimeProfile>> {
    return this.queries.execute(new ListEntries(caller, runtimeProfileStream, page));
  }

  @Get(':profileId')
  @Route('Read a runtime profile', { access: 'agents:read' })
  getRuntimeProfile(@CurrentCaller() caller: Caller, @Param('profileId') id: string): Promise<RuntimeProfile> {
    return this.queries.execute(new GetEntry(caller, runtimeProfileStream, id));
  }

  @Get(':profileId/versions')
  @Route("List a runtime profile's versions, newest first", { access: 'agents:read' })
  listRuntimeProfileVersions(
    @CurrentCaller() caller: Caller,
    @Param('profileId') id: string,
    @Query() page: PageQuery,
  ): Promise<Page<RuntimeProfileVersion>> {
    return this.queries.execute(new ListEntryVersions(caller, runtimeProfileStream, id, page));
  }

  @Put(':profileId')
  @Route('Replace a runtime profile', { access: 'settings:write', scanned: true, conditional: true })
  putRuntimeProfile(
    @CurrentCaller() caller: Caller,
    @Param('profileId') id: string,
    @Body() fields: RuntimeProfileFields,
  ): Promise<RuntimeProfile> {
    return this.patchRuntimeProfile(caller, id, { ...DEFAULTS, ...fields });
  }

  @Patch(':profileId')
  @Route('Change some fields of a runtime profile', { access: 'settings:write', scanned: true, conditional: true })
  patchRuntimeProfile(
    @CurrentCaller() caller: Caller,
    @Param('profileId') id: string,
    @Body() changes: RuntimeProfileChanges,
  ): Promise<RuntimeProfile> {
    const revise = mustExist(runtimeProfileStream, (existing) => ({ ...existing, ...changes }));
    return this.commands.execute(new SaveEntry(caller, runtimeProfileStream, id, revise));
  }

  @Delete(':profileId')
  @Route('Delete a runtime profile that no agent uses', {
    access: 'settings:write',
    status: 204,
    conditional: true,
  })
  deleteRuntimeProfile(@CurrentCaller() caller: Caller, @Param('profileId') id: string): Promise<void> {
    return this.commands.execute(new DeleteEntry(caller, runtimeProfileStream, id));
  }
}

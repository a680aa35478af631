import { readSkill, SKILL_SLUG, skillSlug, SkillSource } from '@muster/agents';
import { BusController } from '@muster/cqrs';
import { AsOfPageQuery, DropReadOnlyFields, Flag, PageQuery, parseDto, Text, VersionAsETag } from '@muster/http';
import { CurrentCaller, Route, type Caller } from '@muster/identity';
import type { Page } from '@muster/paging';
import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ENTRY_INFO } from '../entries/catalogue';
import { DeleteEntry, SaveEntry } from '../entries/entry.commands';
import { mustBeNew, mustExist } from '../entries/entry.decisions';
import { GetEntry, ListEntries, ListEntryVersions, type EntryVersionInfo } from '../entries/entry.queries';
import { skillStream, type Skill, type SkillTerms } from './skill.events';

class SkillSlug {
  @Text(SKILL_SLUG) slug!: string;
}

@DropReadOnlyFields(...ENTRY_INFO, 'files', 'origin')
class SkillFields extends SkillSource {
  @Flag({ optional: true, description: 'Gives the skill to every agent.' }) shared?: boolean;
}

class NewSkill extends SkillFields {
  @Text(SKILL_SLUG, { optional: true, description: 'Its id. The name, with `-` for spaces, when left out.' })
  slug?: string;
}

export interface SkillVersion extends SkillTerms, EntryVersionInfo {}

function termsOf(given: SkillFields, existing: Partial<SkillTerms> = {}): SkillTerms {
  const { document, shared } = readSkill(given, existing);
  return {
    ...document,
    frontmatter: document.frontmatter ?? {},
    shared: given.shared ?? shared ?? existing.shared ?? false,
    files: existing.files ?? [],
    origin: existing.origin ?? null,
  };
}

@ApiTags('Skills')
@VersionAsETag()
@Controller('v1/admin/skills')
export class SkillsController extends BusController {
  @Post()
  @Route("Add a skill to the workspace's library", { access: 'agents:write', status: 201, repeatable: true })
  createSkill(@CurrentCaller() caller: Caller, @Body() given: NewSkill): Promise<Skill> {
    const terms = termsOf(given);
    const { slug } = parseDto(SkillSlug, { slug: given.slug ?? terms.name.trim().replace(/\s+/g, '-') });
    return this.commands.execute(new SaveEntry(caller, skillStream, skillSlug(slug), mustBeNew(skillStream, terms)));
  }

  @Get()
  @Route("List the library's skills", { access: 'agents:read' })
  listSkills(@CurrentCaller() caller: Caller, @Query() page: AsOfPageQuery): Promise<Page<Skill>> {
    return this.queries.execute(new ListEntries(caller, skillStream, page));
  }

  @Get(':slug')
  @Route('Read a skill', { access: 'agents:read' })
  getSkill(@CurrentCaller() caller: Caller, @Param('slug') slug: string): Promise<Skill> {
    return this.queries.execute(new GetEntry(caller, skillStream, skillSlug(slug)));
  }

  @Get(':slug/versions')
  @Route("List a skill's versions, newest first", { access: 'agents:read' })
  listSkillVersions(
    @CurrentCaller() caller: Caller,
    @Param('slug') slug: string,
    @Query() page: PageQuery,
  ): Promise<Page<SkillVersion>> {
    return this.queries.execute(new ListEntryVersions(caller, skillStream, skillSlug(slug), page));
  }

  @Put(':slug')
  @Route('Add a skill under this slug, or replace the parts given', {
    access: 'agents:write',
    conditional: true,
  })
  putSkill(@CurrentCaller() caller: Caller, @Param() { slug }: SkillSlug, @Body() given: SkillFields): Promise<Skill> {
    return this.commands.execute(
      new SaveEntry(caller, skillStream, skillSlug(slug), (existing) => termsOf(given, existing ?? { name: slug })),
    );
  }

  @Patch(':slug')
  @Route('Change a skill', { access: 'agents:write', conditional: true })
  patchSkill(@CurrentCaller() caller: Caller, @Param('slug') slug: string, @Body() given: SkillFields): Promise<Skill> {
    const revise = mustExist(skillStream, (existing) => termsOf(given, existing));
    return this.commands.execute(new SaveEntry(caller, skillStream, skillSlug(slug), revise));
  }

  @Delete(':slug')
  @Route('Delete a skill; agents keep its slug', { access: 'agents:write', status: 204, conditional: true })
  deleteSkill(@CurrentCaller() caller: Caller, @Param('slug') slug: string): Promise<void> {
    return this.commands.execute(new DeleteEntry(caller, skillStream, skillSlug(slug)));
  }
}

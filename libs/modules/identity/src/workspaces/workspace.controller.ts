import { BusController } from '@muster/cqrs';
import {
  DropReadOnlyFields,
  Flag,
  ID,
  optional,
  PageQuery,
  Reply,
  singleLine,
  Text,
  TextList,
  VersionAsETag,
} from '@muster/http';
import type { Page } from '@muster/paging';
import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller, SignedInCaller } from '../access/caller';
import { CurrentCaller, CurrentSignedIn, Route } from '../access/route.decorator';
import { CreateWorkspace, EditWorkspace } from './workspace.commands';
import { isProtected } from './workspace.decisions';
import { GetWorkspace, ListWorkspaces, type WorkspaceView } from './workspace.queries';

class NewWorkspace {
  @Text(ID) id!: string;
  @Text(singleLine(200), { masked: true }) name!: string;
}

@DropReadOnlyFields('id', 'createdAt', 'version', 'roles', 'releaseRequests')
class WorkspaceChanges {
  @Text(singleLine(200), { ...optional, masked: true }) name?: string;
  @Flag(optional) refuseDispatchWhenPaused?: boolean;
  @TextList(ID, 50, { ...optional, description: 'A label that you leave out stays until a second person agrees.' })
  protectedLabels?: string[];
}

@ApiTags('Workspaces')
@VersionAsETag()
@Controller('v1/admin/workspaces')
export class WorkspacesController extends BusController {
  @Post()
  @Route('Create a workspace, with yourself as its admin', {
    access: 'operator',
    status: 201,
    repeatable: true,
  })
  createWorkspace(
    @CurrentSignedIn() signedIn: SignedInCaller,
    @Body() { id, name }: NewWorkspace,
  ): Promise<WorkspaceView> {
    return this.commands.execute(new CreateWorkspace({ origin: signedIn, workspaceId: id, name }));
  }

  @Get()
  @Route('List your workspaces or, for MUSTER_ADMINS, all', { access: 'signed-in' })
  listWorkspaces(@CurrentSignedIn() signedIn: SignedInCaller, @Query() page: PageQuery): Promise<Page<WorkspaceView>> {
    return this.queries.execute(new ListWorkspaces({ signedIn, page }));
  }

  @Get(':ws')
  @Route('Read a workspace', { access: 'workspace:read' })
  getWorkspace(@CurrentCaller() caller: Caller): Promise<WorkspaceView> {
    return this.queries.execute(new GetWorkspace({ caller }));
  }

  @Patch(':ws')
  @Route("Change a workspace's settings", { access: 'settings:write', conditional: true, mayNeedReview: true })
  async patchWorkspace(
    @CurrentCaller() caller: Caller,
    @Body() changes: WorkspaceChanges,
    @Reply() reply: FastifyReply,
  ): Promise<WorkspaceView> {
    const workspace = await this.commands.execute(new EditWorkspace({ caller, changes }));
    const { protectedLabels: listed = workspace.protectedLabels } = changes;
    if (workspace.protectedLabels.some((label) => !isProtected(listed, label))) void reply.status(202);
    return workspace;
  }
}

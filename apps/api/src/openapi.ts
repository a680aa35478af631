import { readFileSync } from 'node:fs';
import { PublicEvents } from '@muster/feed';
import { FEED_EVENT_TYPES } from '@muster/http';
import { honoursAllowSecrets, PERMISSIONS, type RouteRules } from '@muster/identity';
import { keysOf } from '@muster/json';
import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { EVENT_CATALOGUE } from './modules';

export type Operation = NonNullable<OpenAPIObject['paths'][string]['get']> & { 'x-muster': RouteRules };
type Parameter = Extract<NonNullable<Operation['parameters']>[number], { in: string }>;

export interface AnswerSchemas {
  operations: Record<string, object>;
  schemas: Record<string, object>;
  events: Record<string, object>;
}

const PATH_PARTS: Partial<Record<string, string>> = {
  id: "The agent's id, or `@name`.",
  ws: "The workspace's id.",
};

const ALLOW_SECRETS: Parameter = {
  name: 'allowSecrets',
  in: 'query',
  required: false,
  schema: { type: 'boolean' },
  description: 'Stores text even if it looks like a live credential. The body can say so too.',
};

const documents = new WeakMap<object, OpenAPIObject>();

export function openApiOf(app: INestApplication): OpenAPIObject {
  const document = documents.get(app) ?? describe(app);
  documents.set(app, document);
  return document;
}

/** Swagger UI comes from its npm package, so the page loads nothing from another host. */
export function serveOpenApi(app: INestApplication): void {
  SwaggerModule.setup('docs', app, () => openApiOf(app), {
    raw: ['json'],
    jsonDocumentUrl: 'openapi.json',
    customSiteTitle: 'Muster API',
    swaggerOptions: { validatorUrl: null },
  });
}

export function describe(app: INestApplication): OpenAPIObject {
  const base = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Muster')
    .setDescription("The system of record for a company's AI agents.")
    .setVersion('1')
    .addBearerAuth({
      type: 'http',
      scheme: 'bearer',
      description: "An OIDC access token or, on its runtime API, an agent's token or a run token.",
    })
    .build();
  const document = SwaggerModule.createDocument(app, base, { operationIdFactory: (_, method) => method });
  const answers = JSON.parse(readFileSync(require.resolve('muster/answer-schemas.json'), 'utf8')) as AnswerSchemas;

  for (const [path, methods] of Object.entries(document.paths)) {
    for (const operation of Object.values(methods) as Operation[]) {
      operation.parameters = parametersOf(path, operation);
      operation.responses = responsesOf(operation, answers.operations[operation.operationId ?? '']);
      Object.assign(operation, accessOf(operation['x-muster']));
    }
  }
  const clash = keysOf(answers.schemas).find((name) => name in (document.components?.schemas ?? {}));
  if (clash !== undefined) throw new Error(`A request's class and a response's type are both named ${clash}.`);
  document.components = {
    ...document.components,
    schemas: { ...document.components?.schemas, ...answers.schemas },
  };
  const feedTypes = JSON.stringify(new PublicEvents(EVENT_CATALOGUE).types);
  return JSON.parse(
    JSON.stringify(document).replaceAll(JSON.stringify([FEED_EVENT_TYPES]), feedTypes),
  ) as OpenAPIObject;
}

function parametersOf(path: string, operation: Operation): Parameter[] {
  const { access, repeatable, versioned, conditional, annotated } = operation['x-muster'];
  const declared = (operation.parameters ?? []) as Parameter[];
  const inPath = [...path.matchAll(/{(\w+)}/g)].map(([, name = '']): Parameter => {
    const own = declared.find((parameter) => parameter.in === 'path' && parameter.name === name);
    return {
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
      description: PATH_PARTS[name],
      ...own,
    };
  });
  const headers: [applies: boolean | undefined, name: string, description: string][] = [
    [
      access in PERMISSIONS && !path.includes('{ws}'),
      'X-Workspace-Id',
      'May be left out by a member of exactly one workspace.',
    ],
    [access in PERMISSIONS, 'X-Min-Position', 'The X-Position of a write that the answer must include.'],
    [repeatable, 'Idempotency-Key', 'The same key gives the same effect, once.'],
    [versioned ?? conditional, 'If-Match', 'The version that you expect, in quotes.'],
    [versioned ?? annotated, 'X-Change-Message', 'Annotates the version. Percent-encoded.'],
  ];
  const inHeader = headers.flatMap(([applies, name, description]): Parameter[] =>
    applies ? [{ name, in: 'header', required: false, schema: { type: 'string' }, description }] : [],
  );
  const inQuery = declared.filter((parameter) => parameter.in !== 'path');
  if (honoursAllowSecrets(operation['x-muster'])) inQuery.push(ALLOW_SECRETS);
  return [...inPath, ...inQuery, ...inHeader];
}

function responsesOf(
  { 'x-muster': rules, summary = '' }: Operation,
  schema: object | undefined,
): Operation['responses'] {
  const { produces = 'application/json', status = 200, alsoCreates, mayNeedReview } = rules;
  const success = { description: summary, ...(schema && { content: { [produces]: { schema } } }) };
  const problem = { schema: { $ref: '#/components/schemas/Problem' } };
  return {
    [status]: status === 204 ? { description: summary } : success,
    ...(mayNeedReview && { 202: { ...success, description: 'A second person must approve the change.' } }),
    ...(alsoCreates && { 201: success }),
    default: { description: 'A refusal or an outage.', content: { 'application/problem+json': problem } },
  };
}

function accessOf({ access, operatorToo }: RouteRules): Partial<Operation> {
  if (access === 'public') return { security: [] };
  const who =
    access === 'signed-in'
      ? ['anyone signed in']
      : access === 'operator'
        ? ['MUSTER_ADMINS']
        : [
            ...PERMISSIONS[access].map((role) => (role === 'agent' ? "the agent's own token" : role)),
            ...(operatorToo ? ['MUSTER_ADMINS'] : []),
          ];
  return { security: [{ bearer: [] }], description: `For: ${who.join(', ')}.` };
}

import Ajv from 'ajv/dist/2020';
import { CloudEvent } from 'cloudevents';
import { EventSource } from 'eventsource';

let catalogue;

/** Holds an event to the CloudEvents SDK, and to its type's schema in the catalogue. */
export async function assertCatalogued(api, event) {
  catalogue ??= new Ajv({ strict: false }).addSchema(await api.read('/asyncapi.json'), 'events');
  const validate = catalogue.getSchema(`events#/components/messages/${event.type}/payload`);
  expect([event.type, validate(event) || validate.errors]).toEqual([event.type, true]);
  expect(new CloudEvent(event).validate()).toBe(true);
}

/** Reads the paged feed to its end. */
export async function readFeed(api, query = {}) {
  const events = [];
  for (let page = { nextCursor: query.after }; !page.caughtUp;) {
    const after = page.nextCursor && { after: page.nextCursor };
    page = await api.read(`/v1/events?${new URLSearchParams({ limit: 100, ...query, ...after })}`);
    events.push(...page.items);
  }
  for (const event of events) await assertCatalogued(api, event);
  return events;
}

export const typesOf = (events) => events.map(({ type }) => type);

export function listen(api, query, onEvent) {
  const source = new EventSource(`${api.url}/v1/events/stream?${query}`, {
    fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, ...api.headers } }),
  });
  source.onmessage = ({ data, lastEventId }) => onEvent(JSON.parse(data), lastEventId);
  return source;
}

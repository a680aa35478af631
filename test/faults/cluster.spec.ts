import { rmSync } from 'node:fs';
import { EventStoreLog } from '@muster/event-store';
import { freePort } from '@muster/local-stack';
import { newWorkspace } from '../support/api';
import { Fleet } from '../support/fleet';
import { eventually, newInstallation, scratchFolder, times } from '../support/services';
import { EVENTSTORE_BIN, eventStoreNode, untilAnswering } from '../support/stores';
import { Workload } from './workload';

const KILLS = Number(process.env.TEST_LEADER_KILLS ?? 3);

/** Only the real server can form a cluster. */
const withRealServer = EVENTSTORE_BIN ? it : it.skip;

class Cluster {
  folders = times(3, scratchFolder);
  nodes = [];

  async start() {
    const ports = new Set();
    while (ports.size < 6) ports.add(await freePort());
    [this.ports, this.replicationPorts] = [[...ports].slice(0, 3), [...ports].slice(3)];
    this.settings = newInstallation({ EVENTSTORE_URL: `esdb://${this.addresses().join()}?tls=false` });
    times(3, (index) => this.keepRunning(index));
    await untilAnswering(this.open());
    return this;
  }

  addresses() {
    return this.ports.map((port) => `127.0.0.1:${port}`);
  }

  /** A former leader may exit with status 0 when it rejoins, so a node is restarted however it ended. */
  async keepRunning(index) {
    const seeds = this.addresses().toSpliced(index, 1).join();
    const flags = {
      'cluster-size': 3,
      'replication-port': this.replicationPorts[index],
      'gossip-seed': seeds,
    };
    while (!this.stopping)
      await (this.nodes[index] = eventStoreNode(this.folders[index], this.ports[index], flags)).exited;
  }

  /** Waits until the cluster is whole, so that it can lose a node. */
  leader() {
    return eventually(async () => {
      const views = await Promise.all(
        this.addresses().map(async (address) => (await fetch(`http://${address}/gossip`)).json()),
      );
      const living = views.map(({ members }) => members.filter(({ isAlive }) => isAlive));
      expect(living.map((members) => members.map(({ state }) => state).sort())).toEqual(
        times(3, () => ['Follower', 'Follower', 'Leader']),
      );
      return this.nodes[this.ports.indexOf(living[0].find(({ state }) => state === 'Leader').httpEndPointPort)];
    }, 180_000);
  }

  open() {
    return new EventStoreLog(this.settings.EVENTSTORE_URL, this.settings.EVENTSTORE_STREAM_PREFIX);
  }

  async stop() {
    this.stopping = true;
    await Promise.all(this.nodes.map((node) => node.kill('SIGKILL')));
    for (const folder of this.folders) rmSync(folder, { recursive: true });
  }
}

withRealServer(
  `loses nothing, and resumes by itself, through ${KILLS} kills of a three-node cluster's leader`,
  async () => {
    const cluster = await new Cluster().start();
    const fleet = new Fleet(cluster.settings);
    let load;
    try {
      await (await fleet.start()).untilShared();
      load = await new Workload(await newWorkspace(fleet.urls[0]), fleet.urls).start();
      const resumedAfterMs = [];
      for (let kill = 0; kill < KILLS; kill++) {
        await load.progress(40);
        await (await cluster.leader()).kill('SIGKILL');
        const killedAt = Date.now();
        await load.progress(12);
        resumedAfterMs.push(Date.now() - killedAt);
      }
      await load.stop();
      await cluster.leader();
      const figures = await load.verify(cluster, cluster.settings.MONGODB_URL);
      expect(fleet.processes.filter(({ isRunning }) => !isRunning)).toEqual([]);
      process.stdout.write(`${JSON.stringify({ kills: KILLS, ...figures, resumedAfterMs })}\n`);
    } finally {
      if (load) load.stopping = true;
      await Promise.all([fleet.kill(), cluster.stop()]);
    }
  },
  240_000 + KILLS * 120_000,
);

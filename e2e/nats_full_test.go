//go:build full

package e2e

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	natsconf "github.com/fetchmill/fetchmill/nats"
)

// clusterNodeVariable holds the settings of a test binary that is to be one node of a NATS cluster.
const clusterNodeVariable = "E2E_NATS_NODE"

func init() {
	settings, isNode := os.LookupEnv(clusterNodeVariable)
	if !isNode {
		return
	}
	options := &server.Options{}
	if err := options.ProcessConfigString(settings); err != nil {
		log.Fatal(err)
	}
	node, err := server.NewServer(options)
	if err != nil {
		log.Fatal(err)
	}
	node.ConfigureLogger()
	node.Start()
	node.WaitForShutdown()
	os.Exit(0)
}

// natsCluster is three servers, each in a process of its own.
type natsCluster struct {
	t        *testing.T
	urls     []string
	settings map[string]string
	nodes    map[string]*testenv.Process
}

// startNATSCluster starts the given ones of node0, node1 and node2.
func startNATSCluster(t *testing.T, names ...string) *natsCluster {
	c := &natsCluster{t: t, settings: map[string]string{}, nodes: map[string]*testenv.Process{}}
	routes := []int{testenv.Port(t), testenv.Port(t), testenv.Port(t)}
	for i, route := range routes {
		name, address := fmt.Sprint("node", i), fmt.Sprint("127.0.0.1:", testenv.Port(t))
		c.urls = append(c.urls, "nats://"+address)
		c.settings[name] = fmt.Sprintf(`
			server_name: %s, listen: %q, jetstream { store_dir: %q }
			cluster { name: mill, listen: "127.0.0.1:%d", routes: ["nats://127.0.0.1:%d", "nats://127.0.0.1:%d"] }`,
			name, address, testenv.Dir(t), route, routes[(i+1)%3], routes[(i+2)%3])
	}
	for _, name := range names {
		c.start(name)
	}
	return c
}

// fleet asks for three replicas of each stream.
func (c *natsCluster) fleet() *fleet {
	f := fleetOn(c.t, testenv.Database(c.t), strings.Join(c.urls, ","))
	f.Env = append(f.Env, "FETCHMILL_NATS_REPLICAS=3")
	return f
}

func (c *natsCluster) start(name string) {
	self, err := os.Executable()
	check(c.t, err)
	c.nodes[name] = testenv.Command{Program: self, Env: []string{clusterNodeVariable + "=" + c.settings[name]}}.Start(c.t)
	c.nodes[name].Await("Server is ready")
}

// awaitWhole waits until all three nodes have every stream and consumer, and returns the leader of each stream.
// NATS elects no leader with the vote of a node that has yet to catch up, so a loss before that would be a second one.
func (c *natsCluster) awaitWhole(f *fleet) map[string]string {
	js, leaders := f.jetStream(), map[string]string{}
	whole := func(group *jetstream.ClusterInfo) bool {
		caughtUp := func(peer *jetstream.PeerInfo) bool { return peer.Current && peer.Lag == 0 && peer.Active > 0 }
		return group != nil && group.Leader != "" && len(group.Replicas) == 2 && caughtUp(group.Replicas[0]) && caughtUp(group.Replicas[1])
	}
	for _, name := range []string{natsconf.Default.URLs().Name, natsconf.Default.Calls().Name, natsconf.Default.Results().Name} {
		testenv.Eventually(c.t, name+" has a leader and two replicas", func() bool {
			ctx, cancel := context.WithTimeout(c.t.Context(), time.Second)
			defer cancel()
			stream, err := js.Stream(ctx, name)
			if err != nil || !whole(stream.CachedInfo().Cluster) {
				return false
			}
			leaders[name] = stream.CachedInfo().Cluster.Leader
			consumer, err := stream.Consumer(ctx, natsconf.Admit.Durable)
			return errors.Is(err, jetstream.ErrConsumerNotFound) && stream.CachedInfo().State.Consumers == 0 ||
				err == nil && whole(consumer.CachedInfo().Cluster)
		})
	}
	return leaders
}

// killLeader returns the name of the node that led the stream.
func (c *natsCluster) killLeader(f *fleet, stream string) string {
	leader := c.awaitWhole(f)[stream]
	c.nodes[leader].Kill()
	return leader
}

func TestFullNATSClusterLosesItsLeader(t *testing.T) {
	t.Parallel()
	cluster := startNATSCluster(t, "node0", "node1", "node2")
	f := cluster.fleet()
	release := make(chan struct{})
	site := pageSite(t, testweb.Hold(release, markdownPage))

	f.submit("before", pageURLs(site, "before", 500)) // with no worker, so that only JetStream has them
	lost := cluster.killLeader(f, natsconf.Default.URLs().Name)
	workers := f.workers(2)
	f.await("running 500", `SELECT state, total FROM batches`)

	cluster.start(lost)
	cluster.killLeader(f, natsconf.Default.Results().Name)
	close(release)
	f.enqueue("during", pageURLs(site, "during", 500))
	f.awaitDone("before", 500)
	f.awaitDone("during", 500)
	wantRequests(t, site, 1000)
	f.wantEvents()
	if workers[0].Exited() || workers[1].Exited() {
		t.Fatal("a worker has exited")
	}
}

func TestFullCommandWaitsForTheLastNATSNode(t *testing.T) {
	t.Parallel()
	cluster := startNATSCluster(t, "node0", "node1")
	f := cluster.fleet()
	attempts, err := f.jetStream().Conn().SubscribeSync("$JS.API.STREAM.CREATE.*")
	check(t, err)

	enqueue := f.startEnqueue("early", pageURLs(pageSite(t, markdownPage), "early", 5), "--no-wait")
	testenv.Eventually(t, "a second attempt to create a stream", func() bool {
		count, _, err := attempts.Pending()
		check(t, err)
		return count >= 2 || enqueue.Exited()
	})
	cluster.start("node2")
	f.summary(enqueue)
	f.workers(1)
	f.awaitDone("early", 5)
}

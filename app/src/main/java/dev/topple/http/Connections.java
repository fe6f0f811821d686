package dev.topple.http;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/**
 * Accepts every connection, and bounds the memory of those that wait for their clients: for the rest of a request, for
 * the next request, or for an answer to be read. Past the budget it closes those that have been silent longest, so a
 * client that stalls loses its connection and a new one is always heard.
 */
final class Connections extends ServerConnector {
    /** For its buffers and its parser. It also keeps the number of open sockets in bounds. */
    private static final int BYTES_PER_CONNECTION = 32 << 10;
    /** A header of four bytes becomes three objects. */
    private static final int BYTES_PER_HEADER_BYTE = 32;
    /** Room for the largest body, in a buffer that grows by doubling, beside some hundreds of connections. */
    private static final long LEAST_BUDGET = 3L * Call.MAX_LARGE_BODY_BYTES;

    private static final int BACKLOG = 1024;

    private final long budget;
    /** What each waiting connection holds, from the one that has been silent longest. It is also the lock. */
    private final Map<Client, Long> waiting = new LinkedHashMap<>();

    private long total;

    Connections(Server server, HttpConfiguration http, long heapBytes) {
        super(server, new HttpConnectionFactory(http));
        budget = Math.max(LEAST_BUDGET, heapBytes / 16);
        setAcceptQueueSize(BACKLOG);
    }

    @Override
    protected SocketChannelEndPoint newEndPoint(SocketChannel channel, ManagedSelector selector, SelectionKey key) {
        Client client = new Client(channel, selector, key);
        client.setIdleTimeout(getIdleTimeout());
        return client;
    }

    /** One connection. */
    final class Client extends SocketChannelEndPoint {
        private volatile boolean inHeaders = true;
        private volatile int lastRead;

        private Client(SocketChannel channel, ManagedSelector selector, SelectionKey key) {
            super(channel, selector, key, Connections.this.getScheduler());
        }

        @Override
        public void onOpen() {
            super.onOpen();
            hold(BYTES_PER_CONNECTION);
        }

        @Override
        public int fill(ByteBuffer buffer) throws IOException {
            int read = super.fill(buffer);
            if (read > 0) {
                lastRead = read;
                if (inHeaders) {
                    hold((long) read * BYTES_PER_HEADER_BYTE);
                }
            }
            return read;
        }

        @Override
        public void onClose(Throwable cause) {
            stopWaiting();
            super.onClose(cause);
        }

        void endHeaders() {
            inHeaders = false;
        }

        /** What was read last may hold the start of the next request. */
        void awaitNextRequest() {
            stopWaiting();
            inHeaders = true;
            hold(BYTES_PER_CONNECTION + (long) lastRead * BYTES_PER_HEADER_BYTE);
        }

        /** Counts more bytes as waiting for this client, and closes other connections if that passes the budget. */
        void hold(long bytes) {
            List<Client> stalled = new ArrayList<>();
            synchronized (waiting) {
                long held = stopCounting() + bytes;
                while (total + held > budget && !waiting.isEmpty()) {
                    Client oldest = waiting.keySet().iterator().next();
                    long unused = oldest.stopCounting();
                    stalled.add(oldest);
                }
                if (isOpen()) {
                    waiting.put(this, held);
                    total += held;
                }
            }
            stalled.forEach(Client::close);
        }

        /** From now on the client waits for Topple, so its connection is not closed to make room. */
        void stopWaiting() {
            synchronized (waiting) {
                long unused = stopCounting();
            }
        }

        private long stopCounting() {
            Long held = waiting.remove(this);
            if (held == null) {
                return 0;
            }
            total -= held;
            return held;
        }
    }
}

package dev.topple.http;

import static java.util.Objects.requireNonNull;

import dev.topple.api.ApiException;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;

/**
 * Gives a request a thread only once all of it has arrived, and keeps some threads for the health checks. So neither
 * clients that stall nor requests that take long can keep a probe waiting.
 */
final class WholeRequests extends Handler.Wrapper {
    /** Of the server's 250 threads. */
    private static final int MAX_AT_ONCE = 200;

    private static final int MAX_HEADERS = 200;
    private static final String ARRIVAL = Arrival.class.getName();

    /** @param admitted false if too many requests were being answered already */
    private record Arrival(Connections.Client client, ByteArrayOutputStream body, boolean admitted) {}

    private final Semaphore threads = new Semaphore(MAX_AT_ONCE);

    /** Refuses a request that found no thread to spare. */
    static void screen(Context context) {
        if (!arrival(context).admitted()) {
            throw new ApiException(
                    ApiException.UNAVAILABLE,
                    "Cannot answer just now: " + MAX_AT_ONCE + " other requests are in progress. Try again soon.");
        }
    }

    /** One that is too large for any endpoint is cut off soon after {@link Call#MAX_LARGE_BODY_BYTES}. */
    static ByteArrayOutputStream body(Context context) {
        return arrival(context).body();
    }

    /** Counts an answer against the budget of {@link Connections} until the client has read it. */
    static void holdAnswer(Context context, int bytes) {
        arrival(context).client().hold(bytes);
    }

    private static Arrival arrival(Context context) {
        return requireNonNull(context.attribute(ARRIVAL));
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Connections.Client client = (Connections.Client)
                request.getConnectionMetaData().getConnection().getEndPoint();
        client.endHeaders();
        Callback finish = Callback.from(client::awaitNextRequest, callback);
        if (request.getHeaders().size() > MAX_HEADERS) {
            Response.writeError(request, response, finish, HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431);
        } else {
            new Reading(client, request, response, finish).run();
        }
        return true;
    }

    /** Takes what has come of a body, and has Jetty run it again when there is more. */
    private final class Reading implements Runnable {
        private final Connections.Client client;
        private final Request request;
        private final Response response;
        private final Callback callback;
        private final ByteArrayOutputStream body = new ByteArrayOutputStream();

        Reading(Connections.Client client, Request request, Response response, Callback callback) {
            this.client = client;
            this.request = request;
            this.response = response;
            this.callback = callback;
        }

        @Override
        public void run() {
            try {
                if (readAvailable()) {
                    answer();
                } else {
                    request.demand(this);
                }
            } catch (Exception e) {
                callback.failed(e);
            }
        }

        /** True once there is no more to wait for. */
        private boolean readAvailable() throws IOException {
            for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
                if (Content.Chunk.isFailure(chunk)) {
                    throw new HttpException.RuntimeException(
                            chunk.getFailure() instanceof TimeoutException
                                    ? HttpStatus.REQUEST_TIMEOUT_408
                                    : HttpStatus.BAD_REQUEST_400,
                            "Cannot read the request: its body did not arrive whole.");
                }
                // Twice, since the buffer grows by doubling.
                client.hold(2L * chunk.remaining());
                BufferUtil.writeTo(chunk.getByteBuffer(), body);
                chunk.release();
                if (chunk.isLast() || body.size() > Call.MAX_LARGE_BODY_BYTES) {
                    return true;
                }
            }
            return false;
        }

        private void answer() throws Exception {
            client.stopWaiting();
            boolean probe = Request.getPathInContext(request).startsWith(HttpServer.HEALTH);
            boolean counted = !probe && threads.tryAcquire();
            try {
                request.setAttribute(ARRIVAL, new Arrival(client, body, probe || counted));
                if (!requireNonNull(getHandler()).handle(request, response, callback)) {
                    Response.writeError(request, response, callback, HttpStatus.NOT_FOUND_404);
                }
            } finally {
                if (counted) {
                    threads.release();
                }
            }
        }
    }
}

package dev.topple.http;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.topple.api.ApiJson;
import dev.topple.settings.Token;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Where groups of endpoints add themselves. Each is guarded, and what it returns is sent as JSON. */
final class Routes {
    private final RoutesConfig config;
    private final Guard guard;
    private final Supplier<Backend> backend;
    private final Map<String, Class<? extends Question<?>>> questions = new HashMap<>();

    Routes(RoutesConfig config, Guard guard, Supplier<Backend> backend) {
        this.config = config;
        this.guard = guard;
        this.backend = backend;
    }

    /** For any token. */
    void get(String path, Function<Call, Object> endpoint) {
        add(HandlerType.GET, path, Token.Access.READ, endpoint);
    }

    /** For an admin. */
    void post(String path, Function<Call, Object> endpoint) {
        add(HandlerType.POST, path, Token.Access.ADMIN, endpoint);
    }

    void add(HandlerType method, String path, Token.Access needed, Function<Call, Object> endpoint) {
        config.addHttpHandler(method, path, context -> {
            Object body = endpoint.apply(new Call(context, guard.admit(context, needed), backend, questions));
            send(context, body);
        });
    }

    /** Lets endpoints ask this of an estate, and other instances ask it of this one. */
    void answer(Class<? extends Question<?>> question) {
        checkState(
                questions.put(question.getSimpleName(), question) == null,
                "Two questions are named as %s is",
                question);
    }

    static void send(Context context, Object body) {
        context.header("Cache-Control", "no-store")
                .contentType("application/json")
                .result(ApiJson.write(body).getBytes(UTF_8));
    }
}

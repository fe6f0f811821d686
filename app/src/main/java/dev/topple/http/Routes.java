package dev.topple.http;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSet;
import dev.topple.api.ApiJson;
import dev.topple.settings.Token;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Where groups of endpoints add themselves. Each is guarded, and what it returns is sent as JSON. */
final class Routes {
    /** Only an admin's requests lead to these, and they can take much of the heap, so a read token may not ask them directly. */
    private static final ImmutableSet<Class<?>> ADMIN_QUESTIONS = ImmutableSet.of(
            Dispatch.DryRun.class,
            Trials.TryUpserts.class,
            Trials.TryPrune.class,
            BackfillRoutes.Judge.class,
            AtlasEntityRoutes.DeletedHeaders.class);

    private final RoutesConfig config;
    private final Guard guard;
    private final ApiDocument document;
    private final ReadBudget budget;
    private final Function<Trees, Backend> backend;
    private final Map<String, Class<? extends Question<?>>> questions = new HashMap<>();

    /** @param backend gives the running service as one request sees it, or throws while there is none */
    Routes(
            RoutesConfig config,
            Guard guard,
            ApiDocument document,
            ReadBudget budget,
            Function<Trees, Backend> backend) {
        this.config = config;
        this.guard = guard;
        this.document = document;
        this.budget = budget;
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
        Consumer<Context> checkParameters =
                method.equals(HandlerType.GET) ? document.parameterCheck(path) : context -> {};
        config.addHttpHandler(method, path, context -> {
            Caller caller = guard.admit(context, asksAdminQuestion(context) ? Token.Access.ADMIN : needed);
            checkParameters.accept(context);
            try (Turn turn = new Turn(budget)) {
                Trees trees = new Trees(budget.trees, turn);
                Call call = new Call(context, caller, () -> backend.apply(trees), questions, turn);
                turn.run(() -> send(context, endpoint.apply(call)));
            }
        });
    }

    private boolean asksAdminQuestion(Context context) {
        return context.method().equals(HandlerType.POST)
                && ADMIN_QUESTIONS.contains(questions.get(context.pathParamMap().get("name")));
    }

    /** Lets endpoints ask this of an estate, and other instances ask it of this one. */
    void answer(Class<? extends Question<?>> question) {
        checkState(
                questions.put(question.getSimpleName(), question) == null,
                "Two questions are named as %s is",
                question);
    }

    static void send(Context context, Object body) {
        byte[] json = ApiJson.write(body).getBytes(UTF_8);
        WholeRequests.holdAnswer(context, json.length);
        context.header("Cache-Control", "no-store")
                .contentType("application/json")
                .result(json);
    }
}

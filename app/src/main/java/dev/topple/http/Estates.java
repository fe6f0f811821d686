package dev.topple.http;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.topple.api.Address;
import dev.topple.api.ApiClient;
import dev.topple.api.ApiException;
import dev.topple.api.ApiJson;
import dev.topple.engine.Engine;
import dev.topple.settings.Token;
import dev.topple.stream.Queries;
import dev.topple.stream.ServiceSettings;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks questions of the estates that a request is about, wherever they are. One that cannot answer is an error, never a miss. */
final class Estates {
    private static final String PATH = "/internal/questions/";

    /** @param exact false if it may mix two commits, which only a plan may do */
    record Found<R>(String estate, R value, boolean exact) {}

    private record Reply(@Nullable JsonNode value, boolean exact) {}

    private final Call call;
    private final List<String> names;

    Estates(Call call, List<String> names) {
        this.call = call;
        this.names = names;
    }

    /** The endpoint that other instances call. It never forwards, so a question cannot go round in circles. */
    static void register(Routes routes) {
        routes.add(HandlerType.POST, PATH + "{name}", Token.Access.READ, call -> {
            Class<? extends Question<?>> question =
                    call.questions().get(call.context().pathParam("name"));
            if (question == null
                    || !call.backend().settings().cluster().applicationId().equals(call.text("application"))) {
                throw new ApiException(
                        ApiException.UNAVAILABLE,
                        "Cannot answer for another application or release. Check http.advertisedHost on each instance.");
            }
            Question<?> asked = call.largeBody(question);
            return call.estates()
                    .here(Call.required(call.text("estate"), "estate"), asked)
                    .map(found -> new Reply(ApiJson.MAPPER.valueToTree(found.value()), found.exact()))
                    .orElse(new Reply(null, true));
        });
    }

    List<String> names() {
        return names;
    }

    Estates only(String estate) {
        return new Estates(call, List.of(estate));
    }

    <R> List<Found<R>> all(Question<R> question) {
        checkState(
                call.questions().containsValue(question.getClass()),
                "%s was not given to Routes.answer",
                question.getClass());
        return names.stream().flatMap(estate -> ask(estate, question).stream()).toList();
    }

    /** @param what names the thing, for the error if several estates have it */
    <R> Optional<Found<R>> atMostOne(Question<R> question, String what) {
        List<Found<R>> found = all(question);
        if (found.size() > 1) {
            throw new ApiException(
                    ApiException.CONFLICT,
                    "Cannot tell which " + what + " is meant: the estates " + Lists.transform(found, Found::estate)
                            + " each have one. Choose an estate.");
        }
        return found.stream().findFirst();
    }

    <R> Found<R> one(Question<R> question, String what) {
        return atMostOne(question, what)
                .orElseThrow(() -> new ApiException(
                        ApiException.NOT_FOUND,
                        "Cannot find " + what
                                + (names.size() == 1
                                        ? " in the estate '" + names.get(0) + "'."
                                        : " in the estates " + names + ".")));
    }

    private <R> Optional<Found<R>> ask(String estate, Question<R> question) {
        ServiceSettings settings = call.backend().settings();
        String owner = call.backend().service().queries().owner(estate).orElse(settings.advertised());
        if (owner.equals(settings.advertised())) {
            return here(estate, question);
        }
        Reply reply;
        try {
            reply = new ApiClient("http://" + owner, call.context().header("Authorization"))
                    .post(
                            new Address(PATH + question.getClass().getSimpleName())
                                    .with("estate", estate)
                                    .with("application", settings.cluster().applicationId()),
                            question,
                            Reply.class);
        } catch (ApiException e) {
            throw e.status() == ApiException.BAD_REQUEST || e.status() == ApiException.CONFLICT
                    ? e
                    : new ApiException(
                            ApiException.UNAVAILABLE,
                            "Cannot ask the estate '" + estate + "' at " + owner + ". " + e.getMessage());
        }
        JavaType type = ApiJson.MAPPER.constructType(question.getClass()).findTypeParameters(Question.class)[0];
        return Optional.ofNullable(reply.value())
                .map(value -> new Found<R>(estate, ApiJson.MAPPER.convertValue(value, type), reply.exact()));
    }

    private <R> Optional<Found<R>> here(String estate, Question<R> question) {
        Backend backend = call.backend();
        Queries queries = backend.service().queries();
        Function<Engine, Optional<R>> query =
                engine -> Optional.ofNullable(question.answer(new Question.Snapshot(estate, engine, backend)));
        try {
            // Only a plan can tell its reader that it mixes commits.
            Queries.Answer<Optional<R>> answer = question instanceof PlanRoutes.Explain
                    ? queries.estimate(estate, query)
                    : new Queries.Answer<>(queries.read(estate, query), true);
            if (answer.value().isEmpty() && !answer.exact()) {
                throw new ApiException(
                        ApiException.UNAVAILABLE,
                        "Cannot plan in the estate '" + estate
                                + "' just now: it is changing too fast. Try again soon.");
            }
            return answer.value().map(value -> new Found<>(estate, value, answer.exact()));
        } catch (Queries.Unavailable e) {
            throw new ApiException(ApiException.UNAVAILABLE, e.getMessage() + " Try again soon.");
        }
    }
}

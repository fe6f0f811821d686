package dev.topple.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import dev.topple.api.ApiException;
import dev.topple.api.ApiJson;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Reference;
import dev.topple.model.type.EntityType;
import dev.topple.model.type.Model;
import dev.topple.model.type.Spelling;
import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One admitted request. A parameter that is missing or unreadable ends it with status 400. */
record Call(
        Context context,
        Caller caller,
        Supplier<Backend> started,
        Map<String, Class<? extends Question<?>>> questions,
        Turn turn) {
    static final int MAX_BODY_BYTES = 1 << 20;
    static final int MAX_LARGE_BODY_BYTES = 16 << 20;
    /** A read token's only bodies are questions that another instance has made from a URL. */
    private static final int MAX_READER_BODY_BYTES = 128 << 10;

    static final int MAX_PAGE = 1000;

    Backend backend() {
        return started.get();
    }

    /** Those that the {@code estate} parameter names, or else all. */
    Estates estates() {
        List<String> known = backend().service().queries().estates();
        List<String> chosen = context.queryParams("estate").stream().distinct().toList();
        for (String estate : chosen) {
            if (!known.contains(estate)) {
                throw invalid("there is " + Spelling.unknown("estate", estate, known));
            }
        }
        return new Estates(this, chosen.isEmpty() ? known : chosen);
    }

    @Nullable
    String text(String name) {
        return context.queryParam(name);
    }

    int number(String name, int fallback, int min, int max) {
        Integer number = Ints.tryParse(requireNonNullElse(text(name), String.valueOf(fallback)));
        if (number == null || number < min || number > max) {
            throw invalid("'" + name + "' must be a whole number from " + min + " to " + max + ".");
        }
        return number;
    }

    int limit() {
        return number("limit", 50, 1, MAX_PAGE);
    }

    /** A question may come from any caller with a token, so it checks its size again. One more than a page shows if there is more. */
    static void checkPage(int limit) {
        if (limit < 0 || limit > MAX_PAGE + 1) {
            throw invalid("'limit' must be at most " + MAX_PAGE + ".");
        }
    }

    boolean flag(String name, boolean fallback) {
        String text = requireNonNullElse(text(name), String.valueOf(fallback));
        if (!text.equals("true") && !text.equals("false")) {
            throw invalid("'" + name + "' must be true or false.");
        }
        return text.equals("true");
    }

    /** The path's {@code {id}}. */
    Guid id() {
        return guid(context.pathParam("id"));
    }

    /** For a request in which a misspelt parameter would do harm. */
    void allowOnly(Predicate<String> parameter) {
        context.queryParamMap().keySet().stream()
                .filter(parameter.negate())
                .findFirst()
                .ifPresent(name -> {
                    throw invalid("it takes no parameter '" + name + "'.");
                });
    }

    <T> T body(Class<T> type) {
        return body(type, MAX_BODY_BYTES);
    }

    /** For an admin, there is room for the message of a very wide table. */
    <T> T largeBody(Class<T> type) {
        return body(type, caller.admin() ? MAX_LARGE_BODY_BYTES : MAX_READER_BODY_BYTES);
    }

    private <T> T body(Class<T> type, int maxBytes) {
        ByteArrayOutputStream body = WholeRequests.body(context);
        if (body.size() > maxBytes) {
            throw new ApiException(
                    413,
                    "Cannot read the request: it is larger than "
                            + (maxBytes < 1 << 20 ? (maxBytes >> 10) + " KiB." : (maxBytes >> 20) + " MiB."));
        }
        try {
            byte[] bytes = body.toByteArray();
            return required(ApiJson.MAPPER.readValue(bytes.length == 0 ? "{}".getBytes(UTF_8) : bytes, type), "body");
        } catch (UnrecognizedPropertyException e) {
            throw invalid("it takes no field '" + e.getPropertyName() + "'.");
        } catch (ValueInstantiationException e) {
            throw invalid("a field that it needs is missing, or null.");
        } catch (JsonMappingException e) {
            throw invalid(
                    e.getPath().isEmpty()
                            ? "its body must be one JSON object."
                            : "'" + e.getPath().get(0).getFieldName() + "' has the wrong kind of value.");
        } catch (IOException e) {
            throw invalid("its body is not JSON, or repeats a field.");
        }
    }

    /** Which entity a {@code guid}, or else a {@code type} and a {@code name}, stand for. */
    static Reference reference(@Nullable String guid, @Nullable String type, @Nullable String name) {
        if (guid != null && (type != null || name != null)) {
            throw invalid("give a 'guid', or a 'type' and a 'name', and not both.");
        }
        return guid != null
                ? Reference.byGuid(guid(guid).toString())
                : Reference.byName(required(type, "type"), required(name, "name"));
    }

    EntityType type(String name) {
        Model model = backend().settings().rules().model();
        EntityType type = model.find(name);
        if (type == null) {
            throw invalid("the model has "
                    + Spelling.unknown("type", name, model.entityTypes().keySet()));
        }
        return type;
    }

    static Guid guid(String text) {
        Guid guid = Guid.parse(text);
        if (guid == null) {
            throw invalid("'" + Ascii.truncate(text, 100, "...") + "' is not a UUID.");
        }
        return guid;
    }

    static <T> T required(@Nullable T value, String name) {
        if (value == null) {
            throw invalid("'" + name + "' is missing.");
        }
        return value;
    }

    static ApiException invalid(String reason) {
        return new ApiException(ApiException.BAD_REQUEST, "Cannot read the request: " + reason);
    }
}

package dev.topple.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.api.ApiException;
import dev.topple.settings.Token;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.security.BasicAuthCredentials;
import java.util.List;
import java.util.Set;

/** Decides who may call, and keeps the pages of other origins from reading or changing anything through a browser. */
final class Guard {
    private static final int UNAUTHORIZED = 401;
    private static final int FORBIDDEN = 403;
    private static final String BEARER = "bearer ";
    private static final ImmutableMap<String, String> HEADERS = ImmutableMap.of(
            "Content-Security-Policy",
                    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cross-Origin-Opener-Policy", "same-origin",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "same-origin");

    private final Listener listener;

    Guard(Listener listener) {
        this.listener = listener;
    }

    /** For every request. With no token to ask for, only the Host header tells a page whose name was rebound to loopback. */
    void screen(Context context) {
        HEADERS.forEach(context::header);
        String host = requireNonNullElse(context.header("Host"), "");
        if (listener.tokens().isEmpty() && !isOwn(HostAndPort.fromString(host).getHost())) {
            throw new ApiException(
                    FORBIDDEN,
                    "Cannot answer under this host name without a token. Use localhost, or set http.tokens.");
        }
        String origin = context.header("Origin");
        if (origin != null
                && !Ascii.equalsIgnoreCase(origin, "http://" + host)
                && !Ascii.equalsIgnoreCase(origin, "https://" + host)) {
            throw otherOrigin();
        }
    }

    private boolean isOwn(String host) {
        return Ascii.equalsIgnoreCase(host, "localhost")
                || Ascii.equalsIgnoreCase(host, listener.advertisedHost())
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress());
    }

    @CanIgnoreReturnValue
    Caller admit(Context context, Token.Access needed) {
        if (!Set.of("same-origin", "none").contains(requireNonNullElse(context.header("Sec-Fetch-Site"), "none"))) {
            throw otherOrigin();
        }
        Caller caller = identify(context);
        if (needed == Token.Access.ADMIN && !caller.admin()) {
            throw new ApiException(
                    FORBIDDEN,
                    "Cannot change anything with the token '" + caller.name()
                            + "': it is read-only. Use one whose role is admin.");
        }
        // A form cannot send this type, and a script of another origin may not without asking first.
        if (context.method().equals(HandlerType.POST)
                && !requireNonNullElse(context.contentType(), "").matches("(?i)application/json\\s*(;.*)?")) {
            throw new ApiException(415, "Cannot read the request: its Content-Type must be application/json.");
        }
        return caller;
    }

    private Caller identify(Context context) {
        if (listener.tokens().isEmpty()) {
            return new Caller("local", true);
        }
        String secret = secret(context);
        List<Token> matching = listener.tokens().stream()
                .filter(token -> token.hasSecret(secret))
                .toList();
        if (matching.isEmpty()) {
            // Never a Basic challenge: a browser would remember the answer, and send it for other pages too.
            context.header("WWW-Authenticate", "Bearer");
            throw new ApiException(
                    UNAUTHORIZED,
                    "Cannot let the request in: its token is " + (secret.isEmpty() ? "missing" : "unknown")
                            + ". Send 'Authorization: Bearer SECRET'; the command line reads TOPPLE_TOKEN or --token-file.");
        }
        return new Caller(matching.get(0).name(), matching.get(0).access() == Token.Access.ADMIN);
    }

    /** Atlas's client has only Basic, so its password counts as the token. */
    private static String secret(Context context) {
        String header = requireNonNullElse(context.header("Authorization"), "");
        if (Ascii.toLowerCase(header).startsWith(BEARER)) {
            return header.substring(BEARER.length()).strip();
        }
        try {
            BasicAuthCredentials basic = context.basicAuthCredentials();
            return basic == null ? "" : basic.getPassword();
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return "";
        }
    }

    private static ApiException otherOrigin() {
        return new ApiException(
                FORBIDDEN, "Cannot answer a page from another origin. Open the console at Topple's own address.");
    }
}

package dev.topple.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A named key to the HTTP API. It keeps only a digest of its secret. */
public record Token(String name, Token.Access access, HashCode digest) {
    private static final Pattern KEY = Pattern.compile("([a-zA-Z0-9_-]{1,100})\\.(role|secret)");
    private static final Pattern SECRET = Pattern.compile("\\p{Graph}{16,1000}");

    /** What a token allows. */
    public enum Access {
        READ,
        ADMIN
    }

    /** Reads {@code http.tokens.NAME.secret} and {@code http.tokens.NAME.role}. No error shows a value. */
    public static List<Token> all(Settings settings) {
        Map<String, String> texts = settings.texts(Setting.TOKENS);
        List<Token> tokens = texts.keySet().stream()
                .map(Token::nameIn)
                .distinct()
                .map(name -> read(name, texts))
                .toList();
        if (tokens.stream().map(Token::digest).distinct().count() < tokens.size()) {
            throw new SettingsException("Cannot tell the tokens apart: two have the same secret. Give each its own.");
        }
        return tokens;
    }

    private static String nameIn(String key) {
        Matcher matcher = KEY.matcher(key);
        if (!matcher.matches()) {
            throw new SettingsException(
                    "Cannot read a key under http.tokens. Write http.tokens.NAME.secret and http.tokens.NAME.role, with a name of letters, digits, '_' and '-'.");
        }
        return matcher.group(1);
    }

    private static Token read(String name, Map<String, String> texts) {
        String secret = texts.getOrDefault(name + ".secret", "");
        if (!SECRET.matcher(secret).matches()) {
            throw new SettingsException("Cannot use " + Setting.TOKENS + name
                    + ".secret: expected 16 or more ASCII characters with no space. 'openssl rand -hex 32' makes one.");
        }
        try {
            return new Token(
                    name,
                    Parsers.choice(Access.class).apply(texts.getOrDefault(name + ".role", "read")),
                    digest(secret));
        } catch (IllegalArgumentException e) {
            throw new SettingsException(
                    "Cannot use " + Setting.TOKENS + name + ".role: expected " + e.getMessage() + ".");
        }
    }

    /** Takes the same time wherever the two differ. */
    public boolean hasSecret(String secret) {
        return MessageDigest.isEqual(digest.asBytes(), digest(secret).asBytes());
    }

    private static HashCode digest(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8);
    }

    @Override
    public String toString() {
        return name;
    }
}

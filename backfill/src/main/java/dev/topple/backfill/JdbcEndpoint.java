package dev.topple.backfill;

import static com.google.common.base.Preconditions.checkArgument;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a database is, and who connects. Its text form leaves out the password and the URL's parameters. */
public record JdbcEndpoint(
        String url, @Nullable String user, @Nullable String password) {
    private static final Pattern SUPPORTED = Pattern.compile("jdbc:(postgresql|mariadb|mysql|trino):");
    private static final Pattern USER_INFO = Pattern.compile("//[^?]*@");

    /** Trino's driver uses TLS if the URL says so, or says nothing and has the port 443. */
    private static final Pattern TRINO_TLS =
            Pattern.compile("[?&]SSL=(?i:true)(&|$)|^jdbc:trino://[^/?]*:443([/?](?!(.*[?&])?SSL=)|$)");

    public JdbcEndpoint {
        url = unescaped(url);
        checkArgument(
                SUPPORTED.matcher(url).lookingAt(),
                "Cannot use the JDBC URL: it must start with jdbc:postgresql:, jdbc:mariadb:, jdbc:mysql: or jdbc:trino:.");
        checkArgument(
                !USER_INFO.matcher(url).find(),
                "Cannot use the JDBC URL: it has a user before the host. Give the user and password apart from it.");
        checkArgument(
                password == null || !isPlainHttp(url),
                "Cannot send a password to Trino over plain HTTP. Add SSL=true to the URL, or give no password.");
    }

    /** Whether a password for this URL would be readable on the network. */
    public static boolean isPlainHttp(String url) {
        String plain = unescaped(url);
        return plain.startsWith("jdbc:trino:") && !TRINO_TLS.matcher(plain).find();
    }

    Connection connect() throws SQLException {
        Properties properties = new Properties();
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        // A URL that is copied from hive-site.xml often asks for a write.
        String readOnly = url.replaceAll("(?i)(createDatabaseIfNotExist)[^&]*", "$1=false");
        if (!url.startsWith(MySqlUrl.PREFIX)) {
            return DriverManager.getConnection(readOnly, properties);
        }
        MySqlUrl mysql = new MySqlUrl(readOnly);
        try {
            return DriverManager.getConnection(mysql.preferred(), properties);
        } catch (SQLException e) {
            String fallback = mysql.fallback(e);
            if (fallback == null) {
                throw e;
            }
            return DriverManager.getConnection(fallback, properties);
        }
    }

    /** A URL that is copied from hive-site.xml has XML's spelling of an ampersand. */
    private static String unescaped(String url) {
        return url.strip().replace("&amp;", "&");
    }

    /** The driver's complaint, which may quote the URL, without the URL's parameters. */
    public String describe(SQLException error) {
        String message = String.valueOf(error.getMessage())
                .replace(url, toString())
                .replaceAll("jdbc:\\w+:\\S*", Matcher.quoteReplacement(toString()))
                .replaceAll("(?i)(password|token)=[^&\\s]*", "$1=...");
        return message.contains("RSA public key is not available")
                ? "MySQL takes this user's password only over TLS, or encrypted with its public key. Put"
                        + " sslMode=REQUIRED in the URL, or else allowPublicKeyRetrieval=true."
                : message;
    }

    @Override
    public String toString() {
        return url.replaceFirst("(?s)[?;].*", "");
    }
}

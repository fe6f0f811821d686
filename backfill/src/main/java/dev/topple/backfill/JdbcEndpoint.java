package dev.topple.backfill;

import static com.google.common.base.Preconditions.checkArgument;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a database is, and who connects. Its text form leaves out the password and the URL's parameters. */
public record JdbcEndpoint(
        String url, @Nullable String user, @Nullable String password) {
    private static final Pattern SUPPORTED = Pattern.compile("jdbc:(postgresql|mariadb|mysql|trino):");
    private static final Pattern USER_INFO = Pattern.compile("//[^?]*@");

    public JdbcEndpoint {
        checkArgument(
                SUPPORTED.matcher(url).lookingAt(),
                "Cannot use the JDBC URL: it must start with jdbc:postgresql:, jdbc:mariadb:, jdbc:mysql: or jdbc:trino:.");
        checkArgument(
                !USER_INFO.matcher(url).find(),
                "Cannot use the JDBC URL: it has a user before the host. Give the user and password apart from it.");
    }

    Connection connect() throws SQLException {
        Properties properties = new Properties();
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        return DriverManager.getConnection(driverUrl(), properties);
    }

    /** MariaDB's driver serves MySQL too. A URL copied from hive-site.xml often asks for a write. */
    private String driverUrl() {
        return url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:")
                .replaceAll("(?i)(createDatabaseIfNotExist)[^&]*", "$1=false");
    }

    /** The driver's complaint, which may quote the URL, without the URL's parameters. */
    public String describe(SQLException error) {
        return String.valueOf(error.getMessage())
                .replace(driverUrl(), toString())
                .replaceAll("(?i)(password|token)=[^&\\s]*", "$1=...");
    }

    @Override
    public String toString() {
        return url.replaceFirst("(?s)[?;].*", "");
    }
}

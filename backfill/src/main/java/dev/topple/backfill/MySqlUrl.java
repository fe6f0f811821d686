package dev.topple.backfill;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * A {@code jdbc:mysql:} URL, put into the terms of MariaDB's driver. MySQL's own driver is under the GPL, so Topple does
 * not ship it. The two drivers differ in how a URL asks for TLS:
 *
 * <pre>
 * The URL has                                          It gets
 * nothing about TLS, or sslMode=PREFERRED              TLS if the server has it, without checking the certificate
 * useSSL=true, requireSSL=true or sslMode=REQUIRED     TLS, without checking the certificate
 * verifyServerCertificate=true, or a trust store       TLS, with a certificate from a trusted authority
 * useSSL=false                                         no TLS
 * any other sslMode                                    that mode, which both drivers know
 * </pre>
 */
final class MySqlUrl {
    static final String PREFIX = "jdbc:mysql:";

    private static final String PREFERRED = "PREFERRED";
    private static final ImmutableSet<String> TRUE = ImmutableSet.of("true", "yes", "1", "");
    private static final ImmutableSet<String> FALSE = ImmutableSet.of("false", "no", "0");

    private final String address;
    private final Map<String, String> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final String mode;

    MySqlUrl(String url) {
        int query = url.contains("?") ? url.indexOf('?') : url.length();
        address = "jdbc:mariadb:" + url.substring(PREFIX.length(), query);
        for (String parameter :
                Splitter.on('&').omitEmptyStrings().split(url.substring(Math.min(query + 1, url.length())))) {
            String name = parameter.replaceFirst("(?s)=.*", "");
            parameters.put(name, parameter.substring(Math.min(name.length() + 1, parameter.length())));
        }
        mode = parameters.containsKey("sslMode") ? Strings.nullToEmpty(parameters.get("sslMode")) : impliedMode();
        // MariaDB's driver would let useSSL override the mode.
        Stream.of("sslMode", "useSSL").forEach(parameters::remove);
        rename("enabledTLSProtocols", "enabledSslProtocols");
        rename("tlsVersions", "enabledSslProtocols");
        rename("tlsCiphersuites", "enabledSslCipherSuites");
    }

    /** The URL to try first. */
    String preferred() {
        return with(Ascii.equalsIgnoreCase(mode, PREFERRED) ? "REQUIRED" : mode);
    }

    /** The URL to try after that error, or null if there is none. Only a URL that does not insist on TLS has one. */
    @Nullable
    String fallback(SQLException error) {
        boolean lacksTls = String.valueOf(error.getMessage()).contains("ssl not enabled")
                || Throwables.getCausalChain(error).stream().anyMatch(SSLException.class::isInstance);
        return lacksTls && Ascii.equalsIgnoreCase(mode, PREFERRED) ? with("DISABLED") : null;
    }

    private String impliedMode() {
        if (is("useSSL", FALSE)) {
            return "DISABLED";
        }
        // These two belong to MariaDB's driver, for which useSSL=true checks the host's name as well.
        if (parameters.containsKey("serverSslCert") || parameters.containsKey("trustStore")) {
            return is("disableSslHostnameVerification", TRUE) ? "VERIFY_CA" : "VERIFY_IDENTITY";
        }
        if (is("verifyServerCertificate", TRUE)
                || (parameters.containsKey("trustCertificateKeyStoreUrl") && !is("verifyServerCertificate", FALSE))) {
            return "VERIFY_CA";
        }
        return is("useSSL", TRUE) || is("requireSSL", TRUE) ? "REQUIRED" : PREFERRED;
    }

    private boolean is(String name, ImmutableSet<String> values) {
        String value = parameters.get(name);
        return value != null && values.contains(Ascii.toLowerCase(value));
    }

    private void rename(String from, String to) {
        String value = parameters.remove(from);
        if (value != null) {
            parameters.put(to, value);
        }
    }

    private String with(String sslMode) {
        return parameters.entrySet().stream()
                .map(parameter -> "&" + parameter.getKey() + "=" + parameter.getValue())
                .collect(joining("", address + "?sslMode=" + sslMode, ""));
    }
}

package dev.topple.cli;

import com.google.common.base.Throwables;
import dev.topple.api.ApiException;
import dev.topple.kafka.ClusterException;
import dev.topple.model.typedef.ModelException;
import dev.topple.settings.SettingsException;
import dev.topple.storage.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Turns an exception into one line that names the cause and the cure, and into an exit status. */
final class Failures {
    private Failures() {}

    static int report(Throwable error, Terminal terminal) {
        List<Throwable> chain = Throwables.getCausalChain(error);
        if (chain.stream()
                .anyMatch(cause -> cause instanceof IOException && "Broken pipe".equals(cause.getMessage()))) {
            return Subcommand.FAILED;
        }
        String line = describe(chain);
        terminal.tell(line != null ? line : "Topple failed, which is a bug: " + error);
        if (line == null) {
            error.printStackTrace(terminal.err());
        }
        boolean usage = error instanceof SettingsException
                || error instanceof ModelException
                || (error instanceof ApiException api && api.status() == ApiException.BAD_REQUEST)
                || chain.stream().anyMatch(ConfigException.class::isInstance);
        return usage ? CommandLine.ExitCode.USAGE : Subcommand.FAILED;
    }

    private static @Nullable String describe(List<Throwable> chain) {
        if (chain.stream().anyMatch(cause -> String.valueOf(cause.getMessage()).contains("No space left on device"))) {
            return "Cannot write: the disk is full. Free some space, or choose another --data-dir, and start again. Nothing is lost.";
        }
        for (Throwable cause : chain) {
            String line = describe(cause);
            if (line != null) {
                return line;
            }
        }
        Throwable root = chain.get(chain.size() - 1);
        return chain.get(0) instanceof KafkaException outer
                ? outer.getMessage() + (root == outer ? "" : " (" + root + ")")
                : null;
    }

    private static @Nullable String describe(Throwable error) {
        if (error instanceof SettingsException
                || error instanceof ModelException
                || error instanceof ClusterException
                || error instanceof StoreException
                || error instanceof ApiException) {
            return error.getMessage();
        } else if (error instanceof UncheckedIOException io) {
            return String.valueOf(io.getMessage()).startsWith("Cannot")
                    ? io.getMessage()
                    : "Cannot use a file: " + io.getCause() + ". Check the path and its permissions.";
        } else if (error instanceof SslAuthenticationException) {
            return "Cannot reach Kafka over TLS: "
                    + Throwables.getRootCause(error).getMessage()
                    + ". Check kafka.ssl.truststore.location and the broker's certificate.";
        } else if (error instanceof AuthenticationException) {
            return "Cannot log in to Kafka: " + error.getMessage()
                    + ". Check kafka.sasl.mechanism and kafka.sasl.jaas.config.";
        } else if (error instanceof AuthorizationException) {
            return "Kafka denied access: " + error.getMessage() + " Grant the ACLs that 'topple doctor' lists.";
        } else if (error instanceof TimeoutException || error instanceof UnknownHostException) {
            return "Cannot reach Kafka in time. Check that the broker is up, and check --bootstrap-servers and kafka.security.protocol.";
        } else if (error instanceof UnsupportedVersionException) {
            return "The broker is too old: " + error.getMessage() + " 'topple doctor' shows the least version.";
        } else if (error instanceof ConfigException) {
            return "Cannot use the Kafka settings: " + error.getMessage() + ".";
        }
        return null;
    }
}

package dev.topple.cli;

import com.google.common.base.Throwables;
import dev.topple.api.ApiException;
import dev.topple.backfill.BackfillException;
import dev.topple.kafka.Checkup;
import dev.topple.kafka.ClusterException;
import dev.topple.model.typedef.ModelException;
import dev.topple.settings.SettingsException;
import dev.topple.storage.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Turns an exception into one line that names the cause and the cure, and into an exit status. */
final class Failures {
    private Failures() {}

    static int report(Throwable error, Terminal terminal) {
        return report(error, terminal::tell, bug -> bug.printStackTrace(terminal.err()));
    }

    /** Only a bug goes to {@code trace}. */
    static int report(Throwable error, Consumer<String> tell, Consumer<Throwable> trace) {
        List<Throwable> chain = Throwables.getCausalChain(error);
        if (chain.stream()
                .anyMatch(cause -> cause instanceof IOException && "Broken pipe".equals(cause.getMessage()))) {
            return Subcommand.FAILED;
        }
        String line = describe(chain);
        tell.accept(line != null ? line : "Topple failed, which is a bug: " + error);
        if (line == null) {
            trace.accept(error);
        }
        boolean usage = error instanceof SettingsException
                || error instanceof ModelException
                || (error instanceof ApiException api && api.status() == ApiException.BAD_REQUEST)
                || chain.stream().anyMatch(cause -> isAboutKafkaSettings(cause) || isAboutLoginSetting(cause));
        return usage ? CommandLine.ExitCode.USAGE : Subcommand.FAILED;
    }

    private static @Nullable String describe(List<Throwable> chain) {
        if (chain.stream().anyMatch(cause -> String.valueOf(cause.getMessage()).contains("No space left on device"))) {
            return "Cannot write: the disk is full. Free some space, or choose another --data-dir, and start again. Nothing is lost.";
        }
        if (chain.stream().anyMatch(Failures::isAboutLoginSetting)) {
            return "Cannot read kafka.sasl.jaas.config. Write it as: LOGIN_MODULE_CLASS required username=\"NAME\" password=\"SECRET\";";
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

    /** Kafka's own message quotes the word that it stumbled on, which may be part of the password. */
    private static boolean isAboutLoginSetting(Throwable error) {
        return isFrom(JaasContext.class, error);
    }

    private static boolean isAboutKafkaSettings(Throwable error) {
        return error instanceof ConfigException || isFrom(StreamsConfig.class, error);
    }

    private static boolean isFrom(Class<?> source, Throwable error) {
        return Stream.of(error.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(source.getName()));
    }

    private static @Nullable String describe(Throwable error) {
        if (error instanceof SettingsException
                || error instanceof ModelException
                || error instanceof ClusterException
                || error instanceof StoreException
                || error instanceof BackfillException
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
            return "Cannot log in to Kafka: " + sentence(error)
                    + " Check kafka.sasl.mechanism and kafka.sasl.jaas.config.";
        } else if (error instanceof AuthorizationException) {
            return "Cannot use Kafka: " + sentence(error) + " Grant the ACLs that 'topple doctor' lists.";
        } else if (error instanceof TimeoutException || error instanceof UnknownHostException) {
            return "Cannot reach Kafka in time. Check that the broker is up, and check --bootstrap-servers, kafka.security.protocol and any kafka.sasl.mechanism.";
        } else if (error instanceof UnsupportedVersionException) {
            return "Cannot use this broker: " + sentence(error) + " Topple needs Kafka " + Checkup.LEAST_BROKER_VERSION
                    + " or later.";
        } else if (isAboutKafkaSettings(error)) {
            return "Cannot use the Kafka settings: " + sentence(error);
        } else if (error instanceof KafkaException
                && String.valueOf(error.getMessage()).matches("Failed to load .*[sS]tore.*")) {
            return "Cannot use the TLS settings: " + error.getMessage() + " (" + Throwables.getRootCause(error)
                    + "). Check the store's location, type and password under kafka.ssl.";
        }
        return null;
    }

    private static String sentence(Throwable error) {
        return String.valueOf(error.getMessage()).replaceFirst("\\.?$", ".");
    }
}

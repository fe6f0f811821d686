package dev.topple.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.api.Address;
import dev.topple.api.ApiClient;
import dev.topple.api.ApiException;
import dev.topple.api.ApiJson;
import dev.topple.api.CommandView;
import dev.topple.settings.Setting;
import dev.topple.settings.Settings;
import dev.topple.settings.SettingsException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A command that works on a running service, through its HTTP API. */
abstract class RemoteCommand extends Subcommand {
    enum Format {
        TEXT,
        JSON
    }

    @Option(names = "--url", order = 50, description = "Any instance. By default TOPPLE_URL, or else this machine's.")
    @Nullable
    String url;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            order = 51,
            description = "Holds the token. By default it is TOPPLE_TOKEN.")
    @Nullable
    Path tokenFile;

    @Option(names = "--estate", order = 52, description = "By default, all of them.")
    @Nullable
    String estate;

    @Option(names = "--format", paramLabel = "text|json", order = 53, description = "Text by default.")
    Format format = Format.TEXT;

    abstract int run(ApiClient api, Terminal terminal) throws IOException;

    @Override
    final int run(Setup setup, Terminal terminal) throws IOException {
        return run(client(setup.settings, terminal.environment()), terminal);
    }

    private ApiClient client(Settings settings, Map<String, String> environment) {
        String host = settings.get(Setting.HTTP_HOST);
        String address = requireNonNullElse(
                url,
                environment.getOrDefault(
                        "TOPPLE_URL",
                        "http://"
                                + HostAndPort.fromParts(
                                        Set.of("0.0.0.0", "::").contains(host) ? "127.0.0.1" : host,
                                        settings.get(Setting.HTTP_PORT))));
        if (!address.matches("https?://([a-zA-Z0-9.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?(/[\\w./-]*)?")) {
            throw new SettingsException("Cannot use the URL: expected one such as http://127.0.0.1:21080.");
        }
        String token = (tokenFile == null
                        ? environment.getOrDefault("TOPPLE_TOKEN", "")
                        : readSecret(tokenFile, "token"))
                .strip();
        if (!token.matches("\\p{Graph}*")) {
            throw new SettingsException("Cannot use the token: expected one line of ASCII characters with no space.");
        }
        return new ApiClient(address, token.isEmpty() ? null : "Bearer " + token);
    }

    static String readSecret(Path file, String what) {
        try {
            return CharMatcher.is('\uFEFF').trimLeadingFrom(Files.readString(file));
        } catch (IOException e) {
            throw new SettingsException("Cannot read the " + what + " file " + file + ": "
                    + (e instanceof NoSuchFileException ? "no such file." : "it must be readable, and UTF-8."));
        }
    }

    /** A path of the API, for the chosen estate. */
    final Address at(String... segments) {
        return Address.of(segments).with("estate", estate);
    }

    /** Prints the result as JSON if that was asked for, and otherwise runs {@code asText}. */
    final void show(Object result, Terminal terminal, Runnable asText) {
        if (format == Format.JSON) {
            terminal.print(ApiJson.write(result));
        } else {
            asText.run();
        }
    }

    /** Sends a command, follows it to its end, and prints the outcome. */
    @CanIgnoreReturnValue
    final CommandView carryOut(ApiClient api, Address address, Object body, Terminal terminal) {
        CommandView outcome = follow(api, api.post(address, body, CommandView.class), terminal);
        show(outcome, terminal, () -> {
            String counts = outcome.counts().isEmpty()
                    ? ""
                    : ": "
                            + CascadeTree.counts(outcome.counts())
                                    .replace("Again", " again")
                                    .replace("keptGuids", "kept guids");
            terminal.print(
                    (outcome.url() != null ? "Done" : outcome.done() ? "Dry run" : "Dry run, stopped at limits.cascade")
                            + counts + ".");
            outcome.notes().forEach(note -> terminal.print("  " + note));
        });
        return outcome;
    }

    static CommandView follow(ApiClient api, CommandView first, Terminal terminal) {
        CommandView outcome = first;
        while (!outcome.done() && outcome.url() != null) {
            terminal.tell((outcome.counts().isEmpty()
                            ? "Waiting for its turn"
                            : "So far " + CascadeTree.counts(outcome.counts()))
                    + ". It goes on if you stop this; see " + outcome.url());
            try {
                outcome = api.get(new Address(outcome.url()), CommandView.class);
            } catch (ApiException e) {
                if (e.status() != ApiException.UNAVAILABLE) {
                    throw e;
                }
                terminal.tell(String.valueOf(e.getMessage()));
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(5));
            }
        }
        return outcome;
    }

    /** Anything but a yes, the end of the input too, is a no. */
    static boolean confirmed(String question, Terminal terminal) throws IOException {
        terminal.tell(question + " [y/N]");
        String answer = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8)).readLine();
        boolean yes = answer != null && answer.strip().matches("(?i)y|yes");
        if (!yes) {
            terminal.tell("Nothing was changed." + (answer == null ? " Give --yes to go on without being asked." : ""));
        }
        return yes;
    }

    final void expect(boolean usage, String what) {
        if (!usage) {
            throw new CommandLine.ParameterException(spec.commandLine(), what);
        }
    }
}

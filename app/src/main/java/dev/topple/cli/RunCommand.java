package dev.topple.cli;

import dev.topple.settings.Logging;
import dev.topple.settings.Setting;
import dev.topple.settings.Settings;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

@Command(description = "Run the service. Without --bootstrap-servers, it starts a durable broker of its own.")
final class RunCommand extends Subcommand {
    @Override
    Logging.Detail logging(Logging.Detail configured) {
        return configured;
    }

    @Override
    int run(Setup setup, Terminal terminal) throws IOException {
        Settings settings = setup.settings;
        Logger log = LoggerFactory.getLogger(RunCommand.class);
        try (Instance instance = new Instance(setup.cluster(), Shutdown.requested())) {
            Integer kafkaPort =
                    settings.get(Setting.BOOTSTRAP_SERVERS).isPresent() ? null : settings.get(Setting.KAFKA_PORT);
            if (instance.start(setup, settings.path(Setting.DATA_DIR), kafkaPort, settings.get(Setting.HTTP_PORT))) {
                log.info(
                        "Ready at {}, reading {} from {} under rules {}.",
                        instance.url(),
                        instance.cluster().hookTopics(),
                        instance.cluster().bootstrapServers(),
                        setup.rules().fingerprint());
                instance.awaitStop();
            }
        } catch (RuntimeException e) {
            if (settings.get(Setting.LOG_FORMAT) != Logging.Format.JSON || !log.isErrorEnabled()) {
                throw e;
            }
            return Failures.report(e, line -> log.error("{}", line), bug -> log.error("Its stack trace:", bug));
        }
        log.info("Stopped.");
        return DONE;
    }
}

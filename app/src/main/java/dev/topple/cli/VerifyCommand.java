package dev.topple.cli;

import com.google.common.base.Ascii;
import dev.topple.api.ApiJson;
import dev.topple.kafka.Cluster;
import dev.topple.kafka.Layout;
import dev.topple.kafka.Offsets;
import dev.topple.model.type.Spelling;
import dev.topple.recovery.EstateLog;
import dev.topple.recovery.Verification;
import dev.topple.settings.SettingsException;
import dev.topple.stream.ServiceSettings;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Compare each estate's graph with a replay of its journal. Exits with 1 if they differ.")
final class VerifyCommand extends Subcommand {
    @Option(names = "--estate", description = "By default, all of them.")
    @Nullable
    String estate;

    @Option(names = "--format", paramLabel = "text|json", description = "Text by default.")
    RemoteCommand.Format format = RemoteCommand.Format.TEXT;

    private record Line(String estate, String difference, String typeName, String qualifiedName, String guid) {}

    @Override
    int run(Setup setup, Terminal terminal) throws IOException {
        Cluster cluster = setup.cluster();
        String rules = ServiceSettings.fingerprint(setup.rules(), setup.engine(), setup.limits());
        boolean same = true;
        try (Admin admin = cluster.admin()) {
            Layout layout = Layout.found(cluster, admin);
            if (estate != null && !layout.estates().contains(estate)) {
                throw new SettingsException(
                        "Cannot verify: there is " + Spelling.unknown("estate", estate, layout.estates()));
            }
            for (String name : estate == null ? layout.estates() : List.of(estate)) {
                EstateLog log = new EstateLog(
                        cluster,
                        new Offsets(cluster, admin),
                        layout,
                        layout.estates().indexOf(name),
                        rules,
                        System.currentTimeMillis());
                terminal.tell("Replaying the journal of the estate '" + name + "'...");
                same &= tell(
                        name,
                        new Verification(log, difference -> print(name, difference, terminal)).run(setup::pipeline),
                        terminal);
            }
        }
        return same ? DONE : FAILED;
    }

    private void print(String name, Verification.Difference found, Terminal terminal) {
        Line line = new Line(
                name, Ascii.toLowerCase(found.kind().name()), found.typeName(), found.qualifiedName(), found.guid());
        terminal.print(
                format == RemoteCommand.Format.JSON
                        ? ApiJson.write(line)
                        : String.join(
                                "  ",
                                line.estate(),
                                line.difference(),
                                line.typeName(),
                                line.qualifiedName(),
                                line.guid()));
    }

    /** Returns whether all is well. */
    private static boolean tell(String name, Verification.Report report, Terminal terminal) {
        if (report.sound() && report.differences() == 0) {
            terminal.tell("The graph of '" + name + "' is the journal's: " + report.entities()
                    + " live entities, up to offset " + report.offset() + ".");
            return true;
        }
        terminal.tell("The graph of '" + name + "' is not the journal's. Differences: " + report.differences()
                + (report.sound() ? "." : ", and the changelog is incomplete.")
                + (report.sameRules()
                        ? ""
                        : " The journal was not always applied under this release and these settings, which may explain them.")
                + " 'topple rebuild' makes the graph as the replay has it.");
        return false;
    }
}

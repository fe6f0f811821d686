package dev.topple.cli;

import dev.topple.api.ApiClient;
import dev.topple.backfill.BackfillException;
import dev.topple.backfill.atlas.AtlasExportSource;
import dev.topple.model.type.Model;
import dev.topple.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "atlas", description = "Import an Atlas export. Names that Topple does not know keep Atlas's guids.")
final class AtlasCommand extends SourceCommand {
    @Parameters(paramLabel = "EXPORT.zip")
    Path file;

    @Override
    int run(ApiClient api, Terminal terminal) throws IOException {
        Setup setup = setup();
        Model model = output == null
                ? new RemoteEstate(api, estate, terminal).model()
                : setup.model().model();
        AtlasExportSource source = new AtlasExportSource(file, model, setup.limits());
        try {
            return backfill(
                    new Job(source, source.time().toEpochMilli(), true, Map.of(), false, false, null), api, terminal);
        } catch (BackfillException e) {
            throw new SettingsException(String.valueOf(e.getMessage()));
        }
    }
}

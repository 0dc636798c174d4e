#include "core/hosts/models/fine_tune_preview.h"

#include "core/hosts/models/hub_client.h"
#include "core/hosts/models/this_machine.h"
#include "core/hosts/requirements.h"

namespace paceline {
namespace {

ModelFiles provideTokenizer(Agent& agent, const Interpreter& interpreter, const FineTuneSettings& settings,
                            const OnActivity& onActivity) {
    const ModelQuery query = modelQueryOf(settings, ModelPart::Tokenizer);
    if (settings.isModelInFolder()) {
        return agent.call(ListModelRequest{.query = query});
    }
    HubClient hub(agent, interpreter, /*isRemote=*/false, onActivity);
    const std::optional<ModelFiles> files = hub.downloadOrFindInCache(query);
    if (!files) {
        throw Failure(hub.refusal());
    }
    return *files;
}

} // namespace

RecordsPreview previewRecords(const Settings& settings, const Access& access, bool installsPackages,
                              const OnActivity& onActivity) {
    const HostSpec thisMachine = thisMachineIn(settings);
    const DatasetSettings& dataset = settings.workload.dataset;
    const QString dataRoot = thisMachine.dataRoot.isEmpty() ? dataset.root : thisMachine.dataRoot;
    if (dataRoot.isEmpty()) {
        throw Failure(message("data_missing", "The records are only on the hosts. To preview them, set "
                                              "workload.dataset.root to a copy on this machine."));
    }
    Agent agent(thisMachine, access);
    const Interpreter interpreter =
        provideLocalInterpreter(agent, settings, previewRequirementsOf(settings), installsPackages, onActivity);
    const ModelFiles tokenizer = provideTokenizer(agent, interpreter, settings.workload.fineTune, onActivity);

    onActivity(message("reading_records", "Reading the records"));
    const FineTuneConfig config{.settings = settings.workload.fineTune,
                                .modelFolder = tokenizer.folder,
                                .modelRevision = tokenizer.commit,
                                .dataRoot = dataRoot,
                                .validationFraction = dataset.validationFraction,
                                .seed = settings.training.seed};
    return agent.call(PreviewRecordsRequest{.interpreter = interpreter, .config = config});
}

} // namespace paceline

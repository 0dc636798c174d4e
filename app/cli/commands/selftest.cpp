// `paceline selftest` trains a small model on a host's GPUs in several ways, and compares each result with plain
// PyTorch's. Its table is meant for a bug report, so that stays in English.

#include "app/cli/commands/commands.h"
#include "app/cli/common/host_options.h"
#include "core/hosts/gpu_choices.h"
#include "core/hosts/provisioning.h"
#include "core/support/wording.h"

#include <QSet>

#include <algorithm>

namespace paceline {
namespace {

/// The GPUs that `devices: auto` would take. Throws a Failure if the host has GPUs, but can test none of them.
std::vector<GpuFacts> gpusToTest(const MachineFacts& machine, const RuntimeFacts& runtime) {
    if (!machine.gpuFailure.isEmpty()) {
        throw Failure(message("nvidia_smi_failed", "nvidia-smi failed: %1. Repair the driver, which after an update "
                                                   "often takes a reboot.")
                          .arg(machine.gpuFailure));
    }
    std::vector<GpuFacts> gpus = machine.gpus;
    std::erase_if(gpus, [](const GpuFacts& gpu) { return gpu.busy; });
    if (gpus.empty() && !machine.gpus.empty()) {
        throw Failure(message("gpu_busy", "All GPUs are in use, cuda:0 by %1. Try again when one is free.")
                          .arg(gpuUsers(machine.gpus.front())));
    }
    if (!gpus.empty() && runtime.cuda.isEmpty()) {
        throw Failure(message("no_cuda", "The PyTorch of %1 is built without CUDA. Name a CUDA build with --python, or "
                                         "run 'paceline runtime install'.")
                          .arg(runtime.python));
    }
    return gpus;
}

void printHostSetup(const MachineFacts& machine, const RuntimeFacts& runtime) {
    const QString cuda = runtime.cuda.isEmpty() ? "without CUDA" : "for CUDA " + runtime.cuda;
    printLine(QString("Paceline %1, PyTorch %2 %3, Python %4, %5")
                  .arg(PACELINE_VERSION, runtime.torch, cuda, runtime.pythonVersion, machine.architecture));
    for (const GpuFacts& gpu : machine.gpus) {
        const QString capability = gpu.capability ? QString::number(*gpu.capability / 10.0, 'f', 1) : "unknown";
        printLine(QString("cuda:%1 is %2, compute capability %3, driver %4%5")
                      .arg(QString::number(gpu.index), gpu.name, capability, machine.driver,
                           gpu.busy ? ". It is in use, and was not tested" : ""));
    }
    if (machine.gpus.empty()) {
        printLine(QString("No GPU is visible, so the checks ran on the CPU: %1").arg(machine.processor));
    }
}

/// Returns whether all checks have passed.
bool testHost(const HostSpec& host, const Access& access) {
    Agent agent(host, access);
    const MachineFacts machine = agent.call(MachineRequest{});
    const RuntimeFacts runtime = agent.call(RuntimeRequest{.python = host.python});
    const SelfTestRequest request{
        .python = runtime.python, .engine = runtime.engine, .gpus = gpusToTest(machine, runtime)};
    provideEngine(agent, runtime, [](const Message& activity) { printError(wording(activity)); });
    const auto showProgress = [](const AgentProgress& progress) {
        printError(Cli::tr("Checked: %1").arg(progress.checked));
    };
    const std::vector<SelfTestRow> results = agent.call(request, showProgress).rows;

    printHostSetup(machine, runtime);
    printLine({});
    QList<QStringList> rows = {{"CHECK", "RANKS", "RESULT", {}}};
    for (const SelfTestRow& result : results) {
        rows.append({result.check, result.ranks, result.passed ? "ok" : "FAILED", result.summary});
    }
    printTable(rows);
    QSet<QString> quotedErrors; // One cause often fails every check, and its log is enough once.
    for (const SelfTestRow& result : results) {
        if (!result.log.isEmpty() && !quotedErrors.contains(result.summary)) {
            quotedErrors.insert(result.summary);
            printLine(QString("\n%1; %2:\n%3").arg(result.check, result.ranks, indented(result.log)));
        }
    }
    const auto passed = std::ranges::count(results, true, &SelfTestRow::passed);
    printLine(QString("\n%1 of %2 checks passed.").arg(passed).arg(results.size()));
    return passed == std::ssize(results);
}

} // namespace

Action selftestCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Checks training on a host's GPUs against plain PyTorch, and prints a table."));
    const HostOptions hostOptions(arguments);
    const auto python =
        arguments.optional("--python", Cli::tr("The interpreter to test, in place of the host's default"), "PATH");
    return [=] {
        bool hasPassed = false;
        const int status = hostOptions.runOnHost([&](HostSpec host, const Access& access) {
            host.python = *python;
            hasPassed = testHost(host, access);
        });
        return status == exitDone && !hasPassed ? exitFailed : status;
    };
}

} // namespace paceline

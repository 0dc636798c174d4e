#include "core/runfile/validation/rules.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/field_value.h"
#include "core/runfile/validation/parallel_settings.h"
#include "core/runfile/validation/workload_rules.h"
#include "core/training/schedule/saving_rules.h"

#include <QFileInfo>
#include <QHostAddress>
#include <QJsonArray>
#include <QRegularExpression>
#include <QSet>

namespace paceline {
namespace {

class Rules : RuleContext {
public:
    explicit Rules(const RuleContext& context) : RuleContext(context) {}

    void apply() {
        checkWorkload(*this);
        if (workloadKind(settings) != WorkloadKind::Script) {
            expandMode();
            checkTraining();
            checkBestMetric();
            checkAveraging();
        }
        // A script that doesn't resume by itself would write over its own checkpoints.
        if (value("cluster.max_restarts").isUndefined()) {
            setValueAt(settings, "cluster.max_restarts", workloadKind(settings) == WorkloadKind::Script ? 0 : 3);
        }
        checkHosts();
        checkForwarded();
        warnOfUnused();
    }

private:
    void expandMode() {
        static const QRegularExpression form(R"(\A(?:solo-\d{1,6}|sync|(nccl|cpu|gloo)-(sync|cadence|async))\z)");
        const QString mode = value("ddp.mode").toString().toLower();
        const QRegularExpressionMatch match = form.match(mode);
        if (mode.isEmpty()) {
            return;
        }
        setValueAt(settings, "ddp.mode", match.hasMatch() ? QJsonValue(mode) : QJsonValue::Undefined);
        if (!match.hasMatch()) {
            report("ddp.mode", message("bad_mode", "Must be solo-N, sync, or nccl- or cpu- before sync, cadence or "
                                                   "async; not '%1'.")
                                   .arg(mode));
            return;
        }
        implyByMode("ddp.backend", match.captured(1).replace("gloo", "cpu"));
        implyByMode("ddp.policy", mode == "sync" ? mode : match.captured(2));
    }

    void implyByMode(const QString& key, const QString& implied) {
        const QString own = given(key) ? root.find(splitKey(key))->text.toLower().replace("gloo", "cpu") : "auto";
        if (implied.isEmpty()) {
            return;
        }
        if (own != "auto" && own != implied) {
            report("ddp.mode",
                   message("mode_conflict", "This means %1: %2, which contradicts %3. Remove one of the two.")
                       .arg(key)
                       .arg(implied)
                       .arg(own));
        } else {
            setValueAt(settings, key, implied);
        }
    }

    void checkTraining() {
        if (given("training.batch_size") && given("training.global_batch_size")) {
            report("training.global_batch_size",
                   message("two_batch_sizes",
                           "Give batch_size or global_batch_size, not both. Remove one, or set it to null."));
        } else if (!given("training.batch_size") && !given("training.global_batch_size")) {
            setValueAt(settings, "training.batch_size", 32);
        }
        const QString optimizer = value("training.optimizer.type").toString();
        if (!given("training.optimizer.weight_decay")) {
            setValueAt(settings, "training.optimizer.weight_decay", optimizer == "adamw" ? 0.01 : 0.0);
        }
        if (optimizer == "sgd" && value("training.optimizer.nesterov").toBool() &&
            (value("training.optimizer.momentum") == 0 || value("training.optimizer.dampening") != 0)) {
            report("training.optimizer.nesterov",
                   message("nesterov", "Nesterov needs momentum above 0, and no dampening."));
        }
        if (value("training.scheduler.type") == "step" && !given("training.scheduler.step_size")) {
            report("training.scheduler.step_size",
                   message("missing", "The step schedule needs this: give a number of steps."));
        }
    }

    void checkBestMetric() {
        const QString name = value("training.best_metric").toString();
        if (name != "none" && value("training.best_mode") == "auto" && !isHigherBetter(name.toStdString())) {
            report("training.best_metric",
                   message("best_mode", "The name %1 doesn't tell whether lower or higher is better. Set "
                                        "training.best_mode to min or max.")
                       .arg(name));
        }
    }

    void checkAveraging() {
        if (const QString outer = value("ddp.outer.type").toString("none"); outer != "none") {
            setValueAt(settings, "ddp.outer.lr", value("ddp.outer.lr").toDouble(outer == "diloco" ? 0.7 : 1));
            setValueAt(settings, "ddp.outer.momentum",
                       value("ddp.outer.momentum").toDouble(outer == "diloco" ? 0.9 : 0.5));
        }
        if (given("ddp.speed_hint.slow_rank") != given("ddp.speed_hint.ratio")) {
            report("ddp.speed_hint", message("missing", "Give both slow_rank and ratio, such as {slow_rank: 1, "
                                                        "ratio: 3}."));
        } else if (given("ddp.speed_hint.ratio") && given("ddp.partition_ratios")) {
            report("ddp.speed_hint", message("no_use", "This has no effect while ddp.partition_ratios is given."),
                   true);
        } else if (given("ddp.speed_hint.ratio") && rebalancingOf(settings) == "never" && !asksToDivide(settings)) {
            report("ddp.speed_hint",
                   message("no_use", "This has no effect under sync, unless ddp.progressive is true."), true);
        }
        if (value("ddp.policy") == "async" && value("ddp.outer.type").toString("none") != "none") {
            report("ddp.outer.type",
                   message("outer_late", "Under async the outer step comes a window late, and with much momentum "
                                         "training can diverge. Prefer cadence, or lower ddp.outer.momentum."),
                   true);
        }
        if (given("ddp.partition_ratios") && value("ddp.max_batch_diff") == 0 && value("ddp.policy") != "sync") {
            report("ddp.partition_ratios", noUse("ddp.max_batch_diff", "0"), true);
        }
        if (value("ddp.anchor").toDouble() > value("ddp.max_anchor").toDouble()) {
            report("ddp.anchor", message("anchor_order", "Must not be above max_anchor, which is %1.")
                                     .arg(value("ddp.max_anchor").toInteger()));
        }
    }

    void checkForwarded() {
        static const QRegularExpression form(R"(\A[A-Za-z_][A-Za-z_0-9]*\*?\z)");
        const QString key = "workload.runtime.forward_env";
        const QStringList names = value(key).toVariant().toStringList();
        for (qsizetype index = 0; index < names.size(); ++index) {
            if (!names[index].contains(form)) { // It isn't quoted, since it may be a secret.
                report(key, message("bad_variable", "Entry %1 must be a variable's name alone, such as HF_TOKEN, or "
                                                    "the start of names, such as WANDB_*.")
                                .arg(index + 1));
            }
        }
    }

    void checkHosts() {
        if (given("cluster.ssh_config") && !refused("cluster.ssh_config") &&
            !QFileInfo::exists(value("cluster.ssh_config").toString())) {
            report("cluster.ssh_config", message("no_such_file", "%1 does not exist. Correct the path.")
                                             .arg(value("cluster.ssh_config").toString()));
        }
        QJsonArray hosts = value("cluster.hosts").toArray({QJsonObject{{"devices", "auto"}}});
        if (hosts.isEmpty()) {
            report("cluster.hosts",
                   message("no_hosts", "The list is empty. Add a host, or remove it to use this machine."));
        }
        QSet<QString> names;
        QList<DeviceName> devices;
        bool allKnown = !hosts.isEmpty();
        for (qsizetype index = 0; index < hosts.size(); ++index) {
            const QString key = QString("cluster.hosts[%1].").arg(index);
            QJsonObject host = hosts[index].toObject();
            completeHost(host, key);
            if (const QString name = host["name"].toString(); names.contains(name)) {
                report(key + "name",
                       message("host_name_taken", "Two hosts are named '%1'. Give each its own name.").arg(name));
            } else {
                names.insert(name);
            }
            allKnown = allKnown && host["devices"].isArray();
            devices += checkDevices(host, key);
            hosts[index] = host;
        }
        setValueAt(settings, "cluster.hosts", hosts);
        if (allKnown && !refused("cluster.hosts")) {
            for (const Problem& problem : checkRanks(settings, devices, ranksPerReplica())) {
                report(problem.key, problem.message);
            }
        }
        if (soloRank(settings) || (allKnown && devices.size() == 1)) {
            warnOfOneRank();
        }
    }

    [[nodiscard]] qsizetype ranksPerReplica() const {
        try {
            return asksToDivide(settings) ? parallelSpecOf(settings, namedRanks(settings)).ranksPerReplica() : 1;
        } catch (const PlanFailure&) { // It is reported with the plan.
            return 0;
        }
    }

    void warnOfOneRank() {
        for (const QString key :
             {"ddp.partition_ratios", "ddp.speed_hint", "ddp.progressive", "ddp.compression", "ddp.max_batch_diff"}) {
            if (given(key) && !refused(key) && value(key) != "auto" && value(key) != "none") {
                report(key, message("no_use", "This has no effect on a run of one rank."), true);
            }
        }
    }

    void completeHost(QJsonObject& host, const QString& key) {
        QString name = "local";
        try {
            name = host.contains("ssh") ? SshTarget::parse(host["ssh"].toString()).host : name;
        } catch (const Failure& failure) {
            report(key + "ssh", failure.reason());
        }
        host["name"] = host.value("name").toString(name);
        if (const QString address = host.value("address").toString(); host.contains("address")) {
            const QHostAddress parsed(address);
            if (parsed.isNull() || parsed == QHostAddress::AnyIPv4 || parsed == QHostAddress::AnyIPv6) {
                report(key + "address", message("bad_address", "Must be one numeric IP address of that host, not '%1'. "
                                                               "Names resolve differently from host to host.")
                                            .arg(address));
            }
        }
        if (host.contains("max_batch_size") && workloadKind(settings) == WorkloadKind::Script) {
            report(key + "max_batch_size", message("no_use", "This has no effect: a script decides it for itself."),
                   true);
        }
        if (!host.contains("python") && value("workload.runtime.python_executable").isString()) {
            host["python"] = value("workload.runtime.python_executable");
        }
        for (const QString path : {"python", "workdir", "data_root"}) {
            const QString text = host.value(path).toString();
            const bool onSearchPath = path == "python" && !text.contains('/');
            if (!host.contains("ssh") && !text.isEmpty() && !onSearchPath) {
                host[path] = resolvePath(text, folder);
            }
        }
    }

    QList<DeviceName> checkDevices(QJsonObject& host, const QString& key) {
        if (host["devices"].toArray() == QJsonArray{"auto"}) {
            host["devices"] = "auto";
        }
        QList<DeviceName> devices;
        QJsonArray names;
        for (const auto& name : host["devices"].toArray()) {
            try {
                devices.append(DeviceName::parse(name.toString()));
                if (devices.last().gpu && names.contains(devices.last().text()) && value("ddp.backend") == "nccl") {
                    throw Failure(message("gpu_twice",
                                          "%1 is named twice, but NCCL ranks cannot share a GPU. Name it once, or set "
                                          "ddp.backend to cpu.")
                                      .arg(name.toString()));
                }
                names.append(devices.last().text());
            } catch (const Failure& failure) {
                report(key + "devices", failure.reason());
            }
        }
        if (!names.isEmpty()) {
            host["devices"] = names;
        }
        return devices;
    }

    static Message noUse(const QString& key, const QString& setting) {
        return message("no_use", "This has no effect while %1 is %2.").arg(key).arg(setting);
    }

    void warnOfUnused() {
        for (const Field& field : fieldTable()) {
            const QString setting = field.dependsOn.isEmpty() ? QString() : value(field.dependsOn).toString();
            const bool byShorthand = field.key.endsWith(".type") && value(field.key) != field.fallback;
            if (!setting.isEmpty() && (given(field.key) || byShorthand) && !field.usedWith.contains(setting) &&
                !refused(field.key) && !refused(field.dependsOn) && !refused("ddp.mode")) {
                report(field.key, noUse(field.dependsOn, setting), true);
            }
        }
    }
};

} // namespace

void applyRules(QJsonObject& settings, const YamlNode& root, const QString& folder, Problems& problems) {
    Rules({settings, root, folder, problems}).apply();
}

} // namespace paceline

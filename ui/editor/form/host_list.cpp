#include "ui/editor/form/host_list.h"

#include "core/runfile/yaml/yaml_edit.h"
#include "ui/editor/form/fold.h"
#include "ui/editor/form/inputs.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

const KeyPath hostsPath = {"cluster", "hosts"};
constexpr qsizetype mostHostForms = 64;

qsizetype hostCount(const RunConfig& config) {
    const YamlNode* hosts = config.root.find(hostsPath);
    return hosts != nullptr && hosts->isList() ? std::ssize(hosts->children) : 0;
}

} // namespace

HostList::HostList(RunDocument& document, const Theme& theme)
    : document_(document), theme_(theme), list_(new QVBoxLayout), problem_(makeLabel({}, "muted")) {
    QPushButton* add = makeButton(tr("Add a host"), "addHost");
    setObjectName("cluster.hosts");
    setAccessibleName(tr("Hosts"));
    setFocusProxy(add);
    problem_->setWordWrap(true);
    list_->setSpacing(16);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(list_);
    layout->addWidget(problem_);
    layout->addLayout(makeRow({add}));
    connect(add, &QPushButton::clicked, this, &HostList::addHost);
}

void HostList::addHost() {
    // Without a list the run is on this machine, which must stay when another joins it.
    const qsizetype count = hostCount(document_.config());
    document_.edit([&](QString text) {
        if (count == 0) {
            text = withValue(withoutValue(text, hostsPath), hostsPath + KeyPath{"0", "name"}, YamlNode::scalar("here"));
        }
        const qsizetype index = std::max<qsizetype>(count, 1);
        return withValue(text, hostsPath + KeyPath{QString::number(index), "name"},
                         YamlNode::scalar(QString("host%1").arg(index + 1)));
    });
    if (!hosts_.isEmpty()) {
        hosts_.last()->findChildren<TypedInput*>().at(1)->setFocus();
    }
}

QWidget* HostList::makeHost(qsizetype index) {
    const KeyPath path = hostsPath + KeyPath{QString::number(index)};
    auto* host = new QWidget;
    auto* layout = new QVBoxLayout(host);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    QPushButton* remove = makeButton(tr("Remove"), "removeHost", "link");
    layout->addLayout(makeRow({makeLabel(tr("Host %1").arg(index + 1), "muted"), remove}));
    auto* fold = new Fold(theme_);
    for (const Field& field : fieldTable()) {
        if (field.key.startsWith("cluster.hosts[].")) {
            (field.section.advanced ? fold->rows() : layout)
                ->addWidget(new FieldRow({field, path + KeyPath{field.key.section('.', -1)}, document_, theme_}));
        }
    }
    layout->addWidget(fold);
    connect(remove, &QPushButton::clicked, this, [this, path] {
        document_.edit([&](const QString& text) { return withoutValue(text, hosts_.size() == 1 ? hostsPath : path); });
    });
    return host;
}

void HostList::refresh() {
    const qsizetype count = hostCount(document_.config());
    while (hosts_.size() > count) {
        hosts_.last()->hide();
        hosts_.takeLast()->deleteLater();
    }
    while (hosts_.size() < std::min(count, mostHostForms)) {
        list_->addWidget(hosts_.emplace_back(makeHost(hosts_.size())));
        hosts_.last()->show();
    }
    for (const QWidget* host : hosts_) {
        for (FieldRow* row : host->findChildren<FieldRow*>()) {
            row->refresh();
        }
        host->findChild<Fold*>()->refresh(tr("Folders, address, environment"));
    }
    const QString note = count == 0              ? tr("The run uses this machine: every free GPU, else one CPU rank.")
                         : count > mostHostForms ? tr("Further hosts are in the YAML pane.")
                                                 : QString();
    showProblem(document_.problemAt("cluster.hosts"), note, problem_, this);
    problem_->setVisible(!problem_->text().isEmpty());
}

} // namespace paceline

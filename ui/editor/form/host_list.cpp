#include "ui/editor/form/host_list.h"

#include "core/runfile/yaml/yaml_edit.h"
#include "ui/editor/form/collapsible_section.h"
#include "ui/editor/form/field_row.h"
#include "ui/editor/form/form_notes.h"
#include "ui/editor/form/inputs.h"
#include "ui/widgets/parts.h"

namespace paceline {
namespace {

const KeyPath hostListPath = {"cluster", "hosts"};

qsizetype hostCountInText(const RunConfig& config) {
    const YamlNode* hosts = config.root.find(hostListPath);
    return hosts != nullptr && hosts->isList() ? std::ssize(hosts->children) : 0;
}

QString withNamedHost(const QString& text, qsizetype index, const QString& name) {
    return withValue(text, hostListPath + KeyPath{QString::number(index), "name"}, YamlNode::scalar(name));
}

} // namespace

HostList::HostList(RunDocument& document, const Theme& theme)
    : document_(document), theme_(theme), formsLayout_(new QVBoxLayout), note_(makeLabel({}, "muted")) {
    QPushButton* addButton = makeButton(tr("Add a host"), "addHost");
    setObjectName("cluster.hosts");
    setAccessibleName(tr("Hosts"));
    setFocusProxy(addButton);
    note_->setWordWrap(true);
    formsLayout_->setSpacing(16);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(formsLayout_);
    layout->addWidget(note_);
    layout->addLayout(makeRow({addButton}));
    connect(addButton, &QPushButton::clicked, this, &HostList::addHost);
}

void HostList::addHost() {
    const qsizetype hostCount = hostCountInText(document_.config());
    document_.edit([&](QString text) {
        qsizetype index = hostCount;
        if (hostCount == 0) {
            // A file without hosts runs on this machine. It is listed first, so that it stays in the run.
            text = withNamedHost(withoutValue(text, hostListPath), 0, "here");
            index = 1;
        }
        return withNamedHost(text, index, QString("host%1").arg(index + 1));
    });
    if (!hostForms_.isEmpty()) {
        constexpr qsizetype sshInputIndex = 1; // The first input is the name, which is filled in already.
        hostForms_.last()->findChildren<TypedInput*>().at(sshInputIndex)->setFocus();
    }
}

QWidget* HostList::makeHostForm(qsizetype index) {
    const KeyPath hostPath = hostListPath + KeyPath{QString::number(index)};
    auto* form = new QWidget;
    auto* layout = new QVBoxLayout(form);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    QPushButton* removeButton = makeButton(tr("Remove"), "removeHost", "link");
    layout->addLayout(makeRow({makeLabel(tr("Host %1").arg(index + 1), "muted"), removeButton}));

    auto* advanced = new CollapsibleSection(theme_);
    for (const Field& field : fieldTable()) {
        if (field.key.startsWith("cluster.hosts[].")) {
            const KeyPath path = hostPath + KeyPath{field.key.section('.', -1)};
            QVBoxLayout* rows = field.section.advanced ? advanced->rows() : layout;
            rows->addWidget(new FieldRow({field, path, document_, theme_}));
        }
    }
    layout->addWidget(advanced);

    connect(removeButton, &QPushButton::clicked, this, [this, hostPath] {
        document_.edit([&](const QString& text) {
            const bool isOnlyHost = hostForms_.size() == 1;
            return withoutValue(text, isOnlyHost ? hostListPath : hostPath);
        });
    });
    return form;
}

void HostList::refresh() {
    constexpr qsizetype maxForms = 64;
    const qsizetype hostCount = hostCountInText(document_.config());
    while (hostForms_.size() > hostCount) {
        hostForms_.last()->hide();
        hostForms_.takeLast()->deleteLater();
    }
    while (hostForms_.size() < std::min(hostCount, maxForms)) {
        QWidget* form = makeHostForm(hostForms_.size());
        hostForms_ << form;
        formsLayout_->addWidget(form);
        form->show();
    }
    for (const QWidget* form : hostForms_) {
        for (FieldRow* row : form->findChildren<FieldRow*>()) {
            row->refresh();
        }
        form->findChild<CollapsibleSection*>()->refresh(tr("Folders, address, environment"));
    }

    QString help;
    if (hostCount == 0) {
        help = tr("The run uses this machine: every free GPU, else one CPU rank.");
    } else if (hostCount > maxForms) {
        help = tr("Further hosts are in the YAML pane.");
    }
    showProblemOrHelp(document_.problemAt("cluster.hosts"), help, note_, this);
    note_->setVisible(!note_->text().isEmpty());
}

} // namespace paceline

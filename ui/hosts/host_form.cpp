#include "ui/hosts/host_form.h"

#include "core/hosts/ssh_aliases.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QFileDialog>
#include <QListWidget>

namespace paceline {
namespace {

constexpr int maxHostNameLength = 64;

/// Makes this machine's paths absolute, as reading a run file does, so that equal settings compare as equal. A `python`
/// without a slash is a command's name, not a path.
void resolveLocalHostPaths(SavedHost& host) {
    if (host.python.contains('/')) {
        host.python = resolvePath(host.python, QDir::homePath());
    }
    if (!host.workdir.isEmpty()) {
        host.workdir = resolvePath(host.workdir, QDir::homePath());
    }
}

} // namespace

HostForm::HostForm()
    : titleLabel_(makeLabel({}, "heading")), aliasPicker_(new QWidget), aliasHint_(makeParagraph({}, "muted")),
      aliasList_(new QListWidget), inputGrid_(new QGridLayout),
      sshInput_(makeLineInput("hostSsh", tr("An alias, or user@host:port"))),
      nameInput_(makeLineInput("hostName", tr("Named after the host"))),
      pythonInput_(makeLineInput("hostPython", tr("Found automatically"))),
      workdirInput_(makeLineInput("hostWorkdir", "~/.local/share/paceline")),
      sshConfigInput_(makeLineInput("hostSshConfig", "~/.ssh/config")), problemLabel_(makeParagraph({}, "notice")),
      confirmButton_(makeButton({}, "saveHost")) {
    setObjectName("hostForm");
    nameInput_->setMaxLength(maxHostNameLength);
    problemLabel_->setObjectName("hostProblem");
    buildAliasPicker();
    QPushButton* browseButton = makeButton(tr("Browse…"), "browseSshConfig");
    QPushButton* cancelButton = makeButton(tr("Cancel"), "cancelHost");
    addInputRow(inputGrid_, tr("SSH host"), sshInput_);
    addInputRow(inputGrid_, tr("Name"), nameInput_);
    addInputRow(inputGrid_, tr("Python"), pythonInput_);
    addInputRow(inputGrid_, tr("Paceline's folder"), workdirInput_);
    addInputRow(inputGrid_, tr("SSH configuration"), sshConfigInput_, browseButton);

    auto* body = new QHBoxLayout;
    body->setSpacing(24);
    body->addWidget(aliasPicker_, 2);
    body->addLayout(inputGrid_, 3);
    auto* footer = new QHBoxLayout;
    footer->addWidget(problemLabel_, 1);
    footer->addWidget(cancelButton);
    footer->addWidget(confirmButton_);
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->setSpacing(8);
    layout->addWidget(titleLabel_);
    layout->addLayout(body);
    layout->addLayout(footer);

    connect(cancelButton, &QPushButton::clicked, this, &HostForm::dismissed);
    connect(confirmButton_, &QPushButton::clicked, this, &HostForm::submit);
    connect(sshConfigInput_, &QLineEdit::textChanged, this, &HostForm::listAliases);
    connect(browseButton, &QPushButton::clicked, this, &HostForm::browseForSshConfig);
    hide();
}

void HostForm::buildAliasPicker() {
    aliasList_->setObjectName("sshAliases");
    aliasList_->setAccessibleName(tr("Hosts of the SSH configuration"));
    aliasList_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    aliasList_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* layout = new QVBoxLayout(aliasPicker_);
    layout->setContentsMargins({});
    layout->addWidget(aliasHint_);
    layout->addWidget(aliasList_, 1);

    connect(aliasList_, &QListWidget::itemSelectionChanged, this, [this] {
        for (const QListWidgetItem* item : aliasList_->selectedItems()) {
            sshInput_->setText(item->data(Qt::UserRole).toString());
        }
    });
    connect(aliasList_, &QListWidget::itemDoubleClicked, this, &HostForm::submit);
}

void HostForm::openToAdd(const QString& sshConfig, const QList<SavedHost>& savedHosts) {
    savedHosts_ = savedHosts;
    fillAndShow({.sshConfig = sshConfig}, /*isNew=*/true);
    listAliases();
    if (aliasList_->count() > 0) {
        aliasList_->setFocus();
    } else {
        sshInput_->setFocus();
    }
}

void HostForm::openToEdit(const SavedHost& host, const QString& warning) {
    fillAndShow(host, /*isNew=*/false);
    problemLabel_->setText(warning);
    setTone(problemLabel_, "warning");
    nameInput_->setFocus();
}

void HostForm::fillAndShow(const SavedHost& host, bool isNew) {
    titleLabel_->setText(isNew ? tr("Add a host") : tr("Edit %1").arg(host.name.simplified().left(maxHostNameLength)));
    confirmButton_->setText(isNew ? tr("Add") : tr("Save"));
    aliasPicker_->setVisible(isNew);
    sshInput_->setText(host.ssh);
    nameInput_->setText(host.name);
    pythonInput_->setText(host.python);
    workdirInput_->setText(host.workdir);
    sshConfigInput_->setText(homeRelative(host.sshConfig));
    const bool isRemote = isNew || !host.ssh.isEmpty();
    showInputRow(inputGrid_, sshInput_, isRemote);
    showInputRow(inputGrid_, sshConfigInput_, isRemote);
    showProblem({});
    show();
}

QString HostForm::sshConfigPath() const {
    const QString typed = sshConfigInput_->text().trimmed();
    return typed.isEmpty() ? typed : resolvePath(typed, QDir::homePath());
}

void HostForm::browseForSshConfig() {
    const QString path = QFileDialog::getOpenFileName(this, tr("Choose an SSH configuration"), sshConfigPath());
    if (!path.isEmpty()) {
        sshConfigInput_->setText(homeRelative(path));
    }
}

void HostForm::listAliases() {
    aliasList_->clear();
    const QString path = sshConfigPath();
    const QList<SshAlias> entries = sshAliases(path);
    for (const SshAlias& entry : entries) {
        const QString login = SavedHost{.ssh = entry.alias, .sshConfig = path}.login();
        const bool isSaved = std::ranges::count(savedHosts_, login, &SavedHost::login) > 0;
        if (!isSaved) {
            const QString text =
                entry.hostName.isEmpty() ? entry.alias : QString("%1  ·  %2").arg(entry.alias, entry.hostName);
            auto* item = new QListWidgetItem(text, aliasList_);
            item->setData(Qt::UserRole, entry.alias);
        }
    }
    const QString fileName = path.isEmpty() ? sshConfigInput_->placeholderText() : QFileInfo(path).fileName();
    if (entries.isEmpty()) {
        aliasHint_->setText(tr("%1 names no hosts. Type one in.").arg(fileName));
    } else if (aliasList_->count() == 0) {
        aliasHint_->setText(tr("All hosts of %1 are added. Type another in.").arg(fileName));
    } else {
        aliasHint_->setText(tr("Pick a host of %1, or type one in.").arg(fileName));
    }
}

void HostForm::showProblem(const QString& text) {
    problemLabel_->setText(text);
    setTone(problemLabel_, "danger");
}

void HostForm::submit() {
    SavedHost host{.name = nameInput_->text().simplified(),
                   .ssh = sshInput_->text().trimmed(),
                   .python = pythonInput_->text().trimmed(),
                   .workdir = workdirInput_->text().trimmed(),
                   .sshConfig = sshConfigPath()};
    const bool isThisMachine = sshInput_->isHidden();
    if (isThisMachine) {
        resolveLocalHostPaths(host);
    } else if (const QString problem = findSshProblem(host); !problem.isEmpty()) {
        showProblem(problem);
        return;
    }
    if (host.name.isEmpty()) {
        host.name = isThisMachine ? QString("local") : SshTarget::parse(host.ssh).host;
    }
    Q_EMIT submitted(host);
}

QString HostForm::findSshProblem(const SavedHost& host) {
    if (host.ssh.isEmpty()) {
        return tr("Pick a host, or type an alias or user@host:port.");
    }
    if (!host.sshConfig.isEmpty() && !QFileInfo(host.sshConfig).isFile()) {
        return tr("%1 is not a file. Correct it, or leave it empty for your own.").arg(host.sshConfig);
    }
    try {
        std::ignore = SshTarget::parse(host.ssh);
    } catch (const Failure& failure) {
        return wording(failure.reason());
    }
    return {};
}

void HostForm::keyPressEvent(QKeyEvent* event) {
    handleFormKey(event, this, confirmButton_, [this] { Q_EMIT dismissed(); });
}

} // namespace paceline

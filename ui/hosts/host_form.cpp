#include "ui/hosts/host_form.h"

#include "core/hosts/ssh_aliases.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QFileDialog>
#include <QListWidget>

namespace paceline {

HostForm::HostForm()
    : title_(makeLabel({}, "heading")), picker_(new QWidget), source_(makeParagraph({}, "muted")),
      aliases_(new QListWidget), fields_(new QGridLayout),
      ssh_(makeLineInput("hostSsh", tr("An alias, or user@host:port"))),
      name_(makeLineInput("hostName", tr("Named after the host"))),
      python_(makeLineInput("hostPython", tr("Found by itself"))),
      workdir_(makeLineInput("hostWorkdir", "~/.local/share/paceline")),
      config_(makeLineInput("hostSshConfig", "~/.ssh/config")), problem_(makeParagraph({}, "notice")),
      confirm_(makeButton({}, "saveHost")) {
    setObjectName("hostForm");
    name_->setMaxLength(64);
    problem_->setObjectName("hostProblem");
    aliases_->setObjectName("sshAliases");
    aliases_->setAccessibleName(tr("Hosts of the SSH configuration"));
    aliases_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    aliases_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* picking = new QVBoxLayout(picker_);
    picking->setContentsMargins({});
    picking->addWidget(source_);
    picking->addWidget(aliases_, 1);
    QPushButton* browse = makeButton(tr("Browse…"), "browseSshConfig");
    QPushButton* cancel = makeButton(tr("Cancel"), "cancelHost");
    addInputRow(fields_, tr("SSH host"), ssh_);
    addInputRow(fields_, tr("Name"), name_);
    addInputRow(fields_, tr("Python"), python_);
    addInputRow(fields_, tr("Working folder"), workdir_);
    addInputRow(fields_, tr("SSH configuration"), config_, browse);
    auto* halves = new QHBoxLayout;
    halves->setSpacing(24);
    halves->addWidget(picker_, 2);
    halves->addLayout(fields_, 3);
    auto* foot = new QHBoxLayout;
    foot->addWidget(problem_, 1);
    foot->addWidget(cancel);
    foot->addWidget(confirm_);
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->setSpacing(8);
    layout->addWidget(title_);
    layout->addLayout(halves);
    layout->addLayout(foot);

    connect(cancel, &QPushButton::clicked, this, &HostForm::dismissed);
    connect(confirm_, &QPushButton::clicked, this, &HostForm::submit);
    connect(config_, &QLineEdit::textChanged, this, &HostForm::listAliases);
    const auto pick = [this](const QListWidgetItem* item) { ssh_->setText(item->data(Qt::UserRole).toString()); };
    connect(aliases_, &QListWidget::itemSelectionChanged, this,
            [this, pick] { std::ranges::for_each(aliases_->selectedItems(), pick); });
    connect(aliases_, &QListWidget::itemDoubleClicked, this, &HostForm::submit);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, tr("Choose an SSH configuration"), configFile());
            !path.isEmpty()) {
            config_->setText(homeRelative(path));
        }
    });
    hide();
}

void HostForm::openNew(const QString& sshConfig, const QList<SavedHost>& saved) {
    saved_ = saved;
    fill({.sshConfig = sshConfig}, true);
    listAliases();
    (aliases_->count() > 0 ? static_cast<QWidget*>(aliases_) : ssh_)->setFocus();
}

void HostForm::openOn(const SavedHost& host, const QString& caution) {
    fill(host, false);
    problem_->setText(caution);
    setTone(problem_, "warning");
    name_->setFocus();
}

void HostForm::fill(const SavedHost& host, bool isNew) {
    title_->setText(isNew ? tr("Add a host") : tr("Edit %1").arg(host.name.simplified().left(64)));
    confirm_->setText(isNew ? tr("Add") : tr("Save"));
    picker_->setVisible(isNew);
    ssh_->setText(host.ssh);
    name_->setText(host.name);
    python_->setText(host.python);
    workdir_->setText(host.workdir);
    config_->setText(homeRelative(host.sshConfig));
    showInputRow(fields_, ssh_, isNew || !host.ssh.isEmpty());
    showInputRow(fields_, config_, isNew || !host.ssh.isEmpty());
    showProblem({});
    show();
}

QString HostForm::configFile() const {
    const QString typed = config_->text().trimmed();
    return typed.isEmpty() ? typed : resolvePath(typed, QDir::homePath());
}

void HostForm::listAliases() {
    aliases_->clear();
    const QString file = configFile();
    const QList<SshAlias> all = sshAliases(file);
    for (const SshAlias& one : all) {
        if (std::ranges::count(saved_, SavedHost{.ssh = one.alias, .sshConfig = file}.login(), &SavedHost::login) ==
            0) {
            auto* item = new QListWidgetItem(
                one.hostName.isEmpty() ? one.alias : QString("%1  ·  %2").arg(one.alias, one.hostName), aliases_);
            item->setData(Qt::UserRole, one.alias);
        }
    }
    source_->setText((all.isEmpty()            ? tr("%1 names no hosts. Type one in.")
                      : aliases_->count() == 0 ? tr("All hosts of %1 are added. Type another in.")
                                               : tr("Pick a host of %1, or type one in."))
                         .arg(file.isEmpty() ? config_->placeholderText() : QFileInfo(file).fileName()));
}

void HostForm::showProblem(const QString& text) {
    problem_->setText(text);
    setTone(problem_, "danger");
}

void HostForm::submit() {
    SavedHost host{name_->text().simplified(), ssh_->text().trimmed(), python_->text().trimmed(),
                   workdir_->text().trimmed(), configFile()};
    QString usualName = "local";
    if (ssh_->isHidden()) {
        // As a run file would resolve them, so that the two are seen to be the same.
        host.python = host.python.contains('/') ? resolvePath(host.python, QDir::homePath()) : host.python;
        host.workdir = host.workdir.isEmpty() ? host.workdir : resolvePath(host.workdir, QDir::homePath());
    } else if (host.ssh.isEmpty()) {
        showProblem(tr("Pick a host, or type an alias or user@host:port."));
        return;
    } else if (!host.sshConfig.isEmpty() && !QFileInfo(host.sshConfig).isFile()) {
        showProblem(tr("%1 is not a file. Correct it, or leave it empty for your own.").arg(host.sshConfig));
        return;
    } else {
        try {
            usualName = SshTarget::parse(host.ssh).host;
        } catch (const Failure& failure) {
            showProblem(wording(failure.reason()));
            return;
        }
    }
    host.name = host.name.isEmpty() ? usualName : host.name;
    Q_EMIT submitted(host);
}

void HostForm::keyPressEvent(QKeyEvent* event) {
    takeFormKey(event, this, confirm_, [this] { Q_EMIT dismissed(); });
}

} // namespace paceline

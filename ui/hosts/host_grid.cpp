#include "ui/hosts/host_grid.h"

#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QScrollBar>

namespace paceline {
namespace {

constexpr int minHostCardWidth = 480;

/// The login of the saved host that saving `host` replaces. It is empty if `host` has not been saved yet.
QString savedLogin(const ListedHost& host) {
    return host.saved ? host.saved->login() : QString();
}

} // namespace

HostGrid::HostGrid(const Theme& theme, RunDocument& document)
    : theme_(theme), document_(document), form_(new HostForm), cardLayout_(new QGridLayout), placeholder_(new QWidget),
      linkMatrix_(new LinkMatrix(theme)), resultCard_(new RunResultCard), footer_(new QHBoxLayout) {
    buildPlaceholder();
    cardLayout_->addWidget(placeholder_);
    footer_->addWidget(linkMatrix_, 1);
    footer_->addWidget(resultCard_, 1);
    auto* content = new QWidget;
    content->setProperty("role", "clear");
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(form_);
    layout->addLayout(cardLayout_);
    layout->addLayout(footer_);
    layout->addStretch(1);
    setWidgetResizable(true);
    setWidget(content);
    setAccessibleName(tr("Hosts"));

    connect(form_, &HostForm::submitted, this, &HostGrid::onFormSubmitted);
    connect(form_, &HostForm::dismissed, this, &HostGrid::closeForm);
    connect(&document, &RunDocument::checked, this, [this] {
        if (isVisible()) {
            refresh();
        }
    });
}

void HostGrid::buildPlaceholder() {
    QPushButton* addButton = makeButton(tr("Add a host"), "addFirstHost");
    QLabel* sentence = makeParagraph(tr("Any Linux machine that you reach with ssh can train beside this one."));
    sentence->setAlignment(Qt::AlignCenter);
    QVBoxLayout* layout = makeCard(placeholder_);
    placeholder_->setProperty("role", "vacant");
    layout->setSpacing(12);
    layout->addStretch();
    layout->addWidget(sentence);
    layout->addWidget(addButton, 0, Qt::AlignHCenter);
    layout->addStretch();
    connect(addButton, &QPushButton::clicked, this, &HostGrid::openAddForm);
}

void HostGrid::showEvent(QShowEvent* /*event*/) {
    isShown_ = true;
    updateSavedHosts(readSavedHosts);
}

/// Qt also calls this when the window is minimised, so a minimised window contacts no host.
void HostGrid::hideEvent(QHideEvent* /*event*/) {
    isShown_ = false;
    for (HostCard* card : std::as_const(cards_)) {
        card->setWatched(false);
    }
}

void HostGrid::resizeEvent(QResizeEvent* event) {
    QScrollArea::resizeEvent(event);
    const int columnCount = std::max(1, width() / minHostCardWidth);
    if (columnCount != columnCount_) {
        columnCount_ = columnCount;
        layOutCards();
    }
}

void HostGrid::showResult(const Preflight& result) {
    checkResult_ = result;
    resultCard_->display(result);
    refresh();
    for (const HostCard* card : std::as_const(cards_)) {
        const bool checkLoggedIn =
            std::ranges::any_of(findingsForHost(result, card->host().connection.name),
                                [](const Finding& finding) { return finding.text.code == "logged_in"; });
        if (checkLoggedIn) {
            card->watcher().retryIfFailed();
        }
    }
    linkMatrix_->addCheckedLinks(result.links);
}

void HostGrid::approveRunHosts() {
    for (HostCard* card : std::as_const(cards_)) {
        if (card->host().isInRun()) {
            card->approveConnection();
        }
    }
}

/// Brings the cards up to date. A host keeps its card, and so its connection, for as long as it is listed.
void HostGrid::refresh() {
    catalog_.update(document_.config(), savedHosts_);
    const QString readOnly = readOnlyReason();
    QList<HostCard*> obsoleteCards = cards_;
    QList<HostCard*> cards;
    for (const ListedHost& host : catalog_.hosts()) {
        const auto existing =
            std::ranges::find(obsoleteCards, host.key, [](const HostCard* card) { return card->host().key; });
        HostCard* card = existing == obsoleteCards.end() ? makeHostCard(host.key) : *existing;
        obsoleteCards.removeOne(card);
        const QList<Finding> findings =
            host.isInRun() ? findingsForHost(checkResult_, host.connection.name) : QList<Finding>();
        card->display(host, findings, readOnly);
        card->setWatched(isShown_);
        cards << card;
    }
    const bool cardsChanged = cards != cards_;
    cards_ = cards;
    linkMatrix_->display(cards_);
    for (HostCard* card : std::as_const(obsoleteCards)) {
        card->setWatched(false);
        card->hide();
        card->deleteLater();
    }
    if (cardsChanged) {
        layOutCards();
    }
}

QString HostGrid::readOnlyReason() const {
    if (catalog_.isEditable()) {
        return {};
    }
    return document_.isOpen() ? tr("Edit this run file's hosts in Configure.") : tr("No run file is open.");
}

HostCard* HostGrid::makeHostCard(const QString& key) {
    auto* card = new HostCard(theme_);
    connect(card, &HostCard::ticked, this, [this, key](bool inRun) { setHostInRun(key, inRun); });
    connect(card, &HostCard::devicesChosen, this,
            [this, key](const QStringList& devices) { setHostInRun(key, !devices.isEmpty(), devices); });
    connect(card, &HostCard::editRequested, this, [this, card] { openEditForm(card->host()); });
    connect(card, &HostCard::rememberRequested, this, [this, key] {
        const ListedHost host = catalog_.find(key);
        updateSavedHosts([&] { return saveHost(host.connection, savedLogin(host)); });
    });
    connect(card, &HostCard::forgetRequested, this,
            [this, card] { forgetSavedHost(card->host().saved.value_or(SavedHost())); });
    connect(card, &HostCard::savedSettingsRequested, this, [this, key] { useSavedSettings(key); });
    connect(card, &HostCard::stateChanged, this, [this] { linkMatrix_->display(cards_); });
    connect(card, &HostCard::rowsChanged, this, &HostGrid::widgetsChanged);
    return card;
}

void HostGrid::layOutCards() {
    while (const QLayoutItem* item = cardLayout_->takeAt(0)) {
        delete item;
    }
    const int columnCount = std::max(1, columnCount_);
    // A QGridLayout never loses a column, so those that are no longer used get no width.
    for (int column = 0; column < std::max(columnCount, cardLayout_->columnCount()); ++column) {
        cardLayout_->setColumnStretch(column, column < columnCount ? 1 : 0);
    }
    QWidgetList tiles(cards_.begin(), cards_.end());
    tiles << placeholder_;
    for (int index = 0; index < tiles.size(); ++index) {
        QWidget* tile = tiles[index];
        tile->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // This makes all columns equally wide.
        cardLayout_->addWidget(tile, index / columnCount, index % columnCount);
        tile->setVisible(tile != placeholder_ || cards_.size() < 2);
    }
    linkMatrix_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    resultCard_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    footer_->setDirection(columnCount > 1 ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    Q_EMIT widgetsChanged();
}

void HostGrid::editRunFile(const std::function<QString(const QString&)>& change) {
    QString failureText;
    document_.check(); // The catalog must describe the latest text before it edits that text.
    document_.edit([&](const QString& text) {
        try {
            return change(text);
        } catch (const Failure& failure) {
            failureText = wording(failure.reason());
            return text;
        }
    });
    refresh();
    Q_EMIT actionEnded(failureText, "danger", {});
}

bool HostGrid::updateSavedHosts(const std::function<QList<SavedHost>()>& readOrChange) {
    QString failureText;
    try {
        savedHosts_ = readOrChange();
    } catch (const std::exception& error) {
        failureText = wording(reasonOf(error));
    }
    refresh();
    Q_EMIT actionEnded(failureText, "danger", {});
    return failureText.isEmpty();
}

void HostGrid::setHostInRun(const QString& key, bool inRun, const QStringList& devices) {
    editRunFile([&](const QString& text) {
        const ListedHost host = catalog_.find(key);
        return inRun ? catalog_.withHost(text, host, devices) : catalog_.withoutHost(text, host);
    });
}

/// Replaces the run file's connection settings for a host by the saved ones. The host keeps its name in the run.
void HostGrid::useSavedSettings(const QString& key) {
    const ListedHost host = catalog_.find(key);
    SavedHost connection = host.saved.value_or(host.connection);
    connection.name = host.connection.name;
    catalog_.forgetRemovedEntry(host.key);
    editRunFile(
        [&](const QString& text) { return host.isInRun() ? catalog_.withConnection(text, host, connection) : text; });
}

void HostGrid::forgetSavedHost(const SavedHost& host) {
    catalog_.forgetRemovedEntry(host.login());
    const bool isForgotten = updateSavedHosts([&] { return forgetHost(host.login()); });
    if (isForgotten) {
        const auto undo = [this, host] { updateSavedHosts([&] { return saveHost(host); }); };
        Q_EMIT actionEnded(tr("%1 is forgotten. Nothing on it was changed.").arg(host.name), {}, undo);
    }
}

void HostGrid::openAddForm() {
    editedKey_.clear();
    // An SSH configuration can run any command. So the form proposes the run file's only after the user has approved
    // a connection that uses it.
    const auto approvedCard = std::ranges::find_if(cards_, [](const HostCard* card) {
        return card->host().isInRun() && card->host().isRemote() && card->mayConnect();
    });
    QString sshConfig = approvedCard != cards_.end() ? (*approvedCard)->host().connection.sshConfig : QString();
    if (sshConfig.isEmpty() && !savedHosts_.isEmpty()) {
        sshConfig = savedHosts_.last().sshConfig;
    }
    form_->openToAdd(sshConfig, savedHosts_);
    verticalScrollBar()->setValue(0);
}

void HostGrid::openEditForm(const ListedHost& host) {
    editedKey_ = host.key;
    QString warning;
    if (!host.usesSavedSettings()) {
        const bool editsRunFile = host.isInRun() && catalog_.isEditable();
        warning = editsRunFile
                      ? tr("These settings are the run file's. Save changes only the run file.")
                      : tr("These settings come from the run file. Save makes them your own, and connects with them.");
    }
    form_->openToEdit(host.connection, warning);
    verticalScrollBar()->setValue(0);
}

/// Writes the form's host to the run file, to the saved hosts, or to both. Settings that came from a run file are not
/// saved if they can be edited there. After a failure the form stays open, and shows the reason.
void HostGrid::onFormSubmitted(const SavedHost& submitted) {
    const ListedHost edited = catalog_.find(editedKey_);
    const bool editsRunFile = edited.isInRun() && catalog_.isEditable();
    try {
        // The new text is made first, so that nothing is saved if the run file can't take the change.
        const QString newText =
            editsRunFile ? catalog_.withConnection(document_.config().text, edited, submitted) : QString();
        if (!editsRunFile || edited.usesSavedSettings()) {
            savedHosts_ = saveHost(submitted, savedLogin(edited));
        }
        catalog_.forgetRemovedEntry(edited.key);
        editRunFile([&](const QString& text) { return editsRunFile ? newText : text; });
    } catch (const std::exception& error) {
        form_->showProblem(wording(reasonOf(error)));
        return;
    }
    closeForm();
    for (HostCard* card : std::as_const(cards_)) {
        if (card->host().saved == submitted && card->host().usesSavedSettings()) {
            card->connectNow();
        }
    }
}

void HostGrid::closeForm() {
    setFocus();
    form_->hide();
}

} // namespace paceline

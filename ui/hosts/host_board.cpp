#include "ui/hosts/host_board.h"

#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QJsonArray>
#include <QScrollBar>

namespace paceline {
namespace {

constexpr int narrowestHostCard = 480;

} // namespace

HostBoard::HostBoard(const Theme& theme, RunDocument& document)
    : theme_(theme), document_(document), form_(new HostForm), grid_(new QGridLayout), invitation_(new QWidget),
      links_(new LinkMatrix(theme)), together_(new RunResultCard), foot_(new QHBoxLayout) {
    QPushButton* add = makeButton(tr("Add a host"), "addFirstHost");
    QLabel* sentence = makeParagraph(tr("Any Linux machine that you reach with ssh can train beside this one."));
    sentence->setAlignment(Qt::AlignCenter);
    QVBoxLayout* inviting = makeCard(invitation_);
    invitation_->setProperty("role", "vacant");
    inviting->setSpacing(12);
    inviting->addStretch();
    inviting->addWidget(sentence);
    inviting->addWidget(add, 0, Qt::AlignHCenter);
    inviting->addStretch();
    grid_->addWidget(invitation_);
    foot_->addWidget(links_, 1);
    foot_->addWidget(together_, 1);
    auto* content = new QWidget;
    content->setProperty("role", "clear");
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addWidget(form_);
    layout->addLayout(grid_);
    layout->addLayout(foot_);
    layout->addStretch(1);
    setWidgetResizable(true);
    setWidget(content);
    setAccessibleName(tr("Hosts"));

    connect(add, &QPushButton::clicked, this, &HostBoard::addHost);
    connect(form_, &HostForm::submitted, this, &HostBoard::submit);
    connect(form_, &HostForm::dismissed, this, &HostBoard::closeForm);
    connect(&document, &RunDocument::checked, this, [this] {
        if (isVisible()) {
            refresh();
        }
    });
}

void HostBoard::showEvent(QShowEvent* /*event*/) {
    watching_ = true;
    store(readSavedHosts);
}

/// Also when the window is minimised.
void HostBoard::hideEvent(QHideEvent* /*event*/) {
    watching_ = false;
    std::ranges::for_each(cards_, [](HostCard* card) { card->setWatched(false); });
}

void HostBoard::resizeEvent(QResizeEvent* event) {
    QScrollArea::resizeEvent(event);
    if (const int columns = std::max(1, width() / narrowestHostCard); std::exchange(columns_, columns) != columns) {
        arrange();
    }
}

void HostBoard::showResult(const Preflight& result) {
    result_ = result;
    together_->display(result);
    refresh();
    for (const HostCard* card : std::as_const(cards_)) {
        if (std::ranges::any_of(findingsOn(result, card->host().reach.name),
                                [](const Finding& one) { return one.text.code == "logged_in"; })) {
            card->probe().reconsider();
        }
    }
    links_->takeLinks(result.figures["links"].toArray());
}

void HostBoard::allowRunHosts() {
    for (HostCard* card : std::as_const(cards_)) {
        if (card->host().isUsed()) {
            card->allowContact(false);
        }
    }
}

void HostBoard::refresh() {
    roster_.update(document_.config(), saved_);
    const QString blocked = roster_.isEditable() ? QString()
                            : document_.isOpen() ? tr("Edit this run file's hosts in Configure.")
                                                 : tr("No run file is open.");
    QList<HostCard*> left = cards_;
    QList<HostCard*> cards;
    for (const RosterHost& host : roster_.hosts()) {
        const auto found = std::ranges::find_if(left, [&](const HostCard* one) { return one->host().key == host.key; });
        HostCard* card = found == left.end() ? makeHostCard(host.key) : left.takeAt(found - left.begin());
        card->display(host, host.isUsed() ? findingsOn(result_, host.reach.name) : QList<Finding>(), blocked);
        card->setWatched(watching_);
        cards << card;
    }
    const bool moved = std::exchange(cards_, cards) != cards;
    links_->display(cards_);
    for (HostCard* card : std::as_const(left)) {
        card->setWatched(false);
        card->hide();
        card->deleteLater();
    }
    if (moved) {
        arrange();
    }
}

HostCard* HostBoard::makeHostCard(const QString& key) {
    auto* card = new HostCard(theme_);
    const auto use = [this, key](bool used, const QStringList& devices) {
        edit([&](const QString& text) {
            const RosterHost host = roster_.find(key);
            return used ? roster_.withHost(text, host, devices) : roster_.withoutHost(text, host);
        });
    };
    connect(card, &HostCard::ticked, this, [use](bool used) { use(used, {}); });
    connect(card, &HostCard::devicesChosen, this,
            [use](const QStringList& devices) { use(!devices.isEmpty(), devices); });
    connect(card, &HostCard::editRequested, this, [this, card] {
        edited_ = card->host().key;
        const RosterHost& host = card->host();
        form_->openOn(
            host.reach,
            host.isOwn() ? QString()
            : host.isUsed() && roster_.isEditable()
                ? tr("These settings are the run file's. Save changes only the run file.")
                : tr("These settings come from the run file. Save makes them your own, and connects with them."));
        verticalScrollBar()->setValue(0);
    });
    connect(card, &HostCard::rememberRequested, this, [this, key] {
        const RosterHost host = roster_.find(key);
        store([&] { return saveHost(host.reach, host.saved ? host.saved->login() : QString()); });
    });
    connect(card, &HostCard::forgetRequested, this, [this, card] { forget(card->host().saved.value_or(SavedHost())); });
    connect(card, &HostCard::savedSettingsRequested, this, [this, key] {
        const RosterHost host = roster_.find(key);
        SavedHost reach = host.saved.value_or(host.reach);
        reach.name = host.reach.name;
        roster_.unpark(host.key);
        edit([&](const QString& text) { return host.isUsed() ? roster_.withReach(text, host, reach) : text; });
    });
    connect(card, &HostCard::stateChanged, this, [this] { links_->display(cards_); });
    connect(card, &HostCard::rowsChanged, this, &HostBoard::rowsChanged);
    return card;
}

void HostBoard::arrange() {
    while (const QLayoutItem* item = grid_->takeAt(0)) {
        delete item;
    }
    const int columns = std::max(1, columns_);
    for (int column = 0; column < std::max(columns, grid_->columnCount()); ++column) {
        grid_->setColumnStretch(column, column < columns ? 1 : 0);
    }
    QWidgetList tiles(cards_.begin(), cards_.end());

    tiles << invitation_;
    for (int index = 0; index < tiles.size(); ++index) {
        // Columns are equal, whatever the cards would like.
        tiles[index]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        grid_->addWidget(tiles[index], index / columns, index % columns);
        tiles[index]->setVisible(tiles[index] != invitation_ || cards_.size() < 2);
    }
    links_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    together_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    foot_->setDirection(columns > 1 ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    Q_EMIT rowsChanged();
}

void HostBoard::edit(const std::function<QString(const QString&)>& change) {
    QString refusal;
    document_.check();
    document_.edit([&](const QString& text) {
        try {
            return change(text);
        } catch (const Failure& failure) {
            refusal = wording(failure.reason());
            return text;
        }
    });
    refresh();
    Q_EMIT reported(refusal, "danger", {});
}

bool HostBoard::store(const std::function<QList<SavedHost>()>& change) {
    QString refusal;
    try {
        saved_ = change();
    } catch (const std::exception& error) {
        refusal = wording(reasonOf(error));
    }
    refresh();
    Q_EMIT reported(refusal, "danger", {});
    return refusal.isEmpty();
}

void HostBoard::addHost() {
    edited_.clear();
    // A run file's configuration may run anything, so it is offered only once the user has had it used.
    const auto allowed = std::ranges::find_if(cards_, [](const HostCard* card) {
        return card->host().isUsed() && !card->host().isLocal() && card->mayContact();
    });
    const QString ofRun = allowed != cards_.end() ? (*allowed)->host().reach.sshConfig : QString();
    form_->openNew(ofRun.isEmpty() && !saved_.isEmpty() ? saved_.last().sshConfig : ofRun, saved_);
    verticalScrollBar()->setValue(0);
}

void HostBoard::submit(const SavedHost& host) {
    const RosterHost before = roster_.find(edited_);
    const QString text = document_.config().text;
    const bool inRun = before.isUsed() && roster_.isEditable();
    try {
        const QString changed = inRun ? roster_.withReach(text, before, host) : text;
        if (!inRun || before.isOwn()) {
            saved_ = saveHost(host, before.saved ? before.saved->login() : QString());
        }
        roster_.unpark(before.key);
        edit([&](const QString& now) { return inRun ? changed : now; });
    } catch (const std::exception& error) {
        form_->showProblem(wording(reasonOf(error)));
        return;
    }
    closeForm();
    for (HostCard* card : std::as_const(cards_)) {
        if (card->host().saved == host && card->host().isOwn()) {
            card->allowContact(true);
        }
    }
}

void HostBoard::forget(const SavedHost& host) {
    roster_.unpark(host.login());
    if (store([&] { return forgetHost(host.login()); })) {
        Q_EMIT reported(tr("%1 is forgotten. Nothing on it was changed.").arg(host.name), {},
                        [this, host] { store([&] { return saveHost(host); }); });
    }
}

void HostBoard::closeForm() {
    setFocus();
    form_->hide();
}

} // namespace paceline

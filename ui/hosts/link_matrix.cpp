#include "ui/hosts/link_matrix.h"

#include "core/preflight/link_speeds.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTableWidget>

namespace paceline {
namespace {

constexpr qsizetype maxMeasuredHosts = 16;
constexpr int linkHeaderHeight = 28;
constexpr int linkRowHeight = 44; ///< A cell has a line for the speed, and one for the route.
constexpr int maxLinkColumnWidth = 128;

/// What the worker thread needs of a host. It can't use the host's card, which may be deleted meanwhile.
struct HostToMeasure {
    ListedHost host;
    Ask ask;
};

HostLogin makeHostLogin(const HostToMeasure& target, const std::atomic<bool>& cancelled) {
    HostSpec spec = target.host.connection.spec();
    spec.address = target.host.address;
    return {.host = spec,
            .access = {.cancelled = cancelled, .sshConfig = target.host.connection.sshConfig, .ask = target.ask}};
}

} // namespace

LinkMatrix::LinkMatrix(const Theme& theme)
    : theme_(theme), measureButton_(makeButton({}, "measureLinks", "link")), table_(new QTableWidget),
      note_(makeParagraph({}, "muted")), task_(this) {
    table_->setObjectName("linkMatrix");
    table_->setAccessibleName(tr("Speeds from the host of each row to the host of each column"));
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setTabKeyNavigation(false);
    table_->setShowGrid(false);
    table_->setCornerButtonEnabled(false);
    table_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setMinimumSectionSize(96);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->horizontalHeader()->setFixedHeight(linkHeaderHeight);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table_->verticalHeader()->setDefaultSectionSize(linkRowHeight);
    table_->verticalHeader()->setMaximumWidth(160);
    note_->setObjectName("linkNote");
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->addLayout(makeRow({makeLabel(tr("Routes and speeds"), "heading")}, {measureButton_}));
    layout->addWidget(table_);
    layout->addWidget(note_);
    layout->addStretch();
    connect(measureButton_, &QPushButton::clicked, this, [this] {
        if (task_.isRunning()) {
            stopMeasuring();
        } else {
            startMeasuring();
        }
    });
    connect(&theme, &Theme::changed, this, &LinkMatrix::refresh);
}

void LinkMatrix::display(const QList<HostCard*>& cards) {
    cards_ = cards;
    refresh();
}

void LinkMatrix::addCheckedLinks(const std::vector<HostLink>& links) {
    QMap<QString, QString> keyByName;
    for (const HostCard* card : std::as_const(cards_)) {
        if (card->host().isInRun()) {
            keyByName[card->host().connection.name] = card->host().key;
        }
    }
    for (const HostLink& link : links) {
        if (link.bytesPerSecond) {
            links_[{keyByName.value(link.from), keyByName.value(link.to)}] = {link};
        }
    }
    refresh();
}

void LinkMatrix::setHostsBusy(bool busy) {
    if (busy != hostsAreBusy_) {
        hostsAreBusy_ = busy;
        stopMeasuring();
    }
}

/// Returns the cards of the hosts that are online. If there are too many, the run's hosts are preferred.
QList<const HostCard*> LinkMatrix::measurableCards() const {
    QList<const HostCard*> online(cards_.begin(), cards_.end());
    online.removeIf([](const HostCard* card) { return card->watcher().status().state != HostStatus::State::Online; });
    std::ranges::stable_partition(online, [](const HostCard* card) { return card->host().isInRun(); });
    return online.mid(0, maxMeasuredHosts);
}

void LinkMatrix::startMeasuring() {
    QList<HostToMeasure> targets;
    for (const HostCard* card : measurableCards()) {
        targets.append({.host = card->host(), .ask = card->watcher().rememberedAnswers()});
    }
    links_.clear();
    const auto work = [this, targets](DetachedTask::Context& context) {
        std::vector<HostLogin> ends;
        ends.reserve(static_cast<size_t>(targets.size()));
        for (const HostToMeasure& target : targets) {
            ends.push_back(makeHostLogin(target, context.cancelled));
        }
        measureLinkSpeeds(ends, [&](const LinkSpeed& speed) {
            const std::pair keys(targets[speed.from].host.key, targets[speed.to].host.key);
            context.post([this, keys, speed] {
                links_[keys] = {speed.link, speed.link.bytesPerSecond ? QString() : wording(speed.failure)};
                refresh();
            });
        });
    };
    task_.start(work, [this](const std::optional<Message>& failure) {
        refresh();
        if (failure) {
            note_->setText(wording(*failure));
        }
    });
    refresh();
}

void LinkMatrix::stopMeasuring() {
    task_.abandon();
    refresh();
}

void LinkMatrix::refresh() {
    // A host that has gone offline stays in the table if one of its links has been measured.
    const QList<const HostCard*> online = measurableCards();
    QSet<QString> measuredKeys;
    for (const auto& [from, to] : links_.keys()) {
        measuredKeys << from << to;
    }
    QList<const HostCard*> shown(cards_.begin(), cards_.end());
    shown.removeIf(
        [&](const HostCard* card) { return !online.contains(card) && !measuredKeys.contains(card->host().key); });

    const QString tooFewHosts =
        online.size() < 2 ? tr("It takes two hosts that are online to measure a link.") : QString();
    if (task_.isRunning()) {
        measureButton_->setText(tr("Stop measuring"));
        setDisabledReason(measureButton_, {});
    } else {
        measureButton_->setText(tr("Measure"));
        setDisabledReason(measureButton_, hostsAreBusy_ ? tr("The hosts are busy with the run file.") : tooFewHosts);
    }

    setTone(note_, {});
    if (shown.size() < 2) {
        note_->setText(tooFewHosts);
    } else if (task_.isRunning()) {
        note_->setText(tr("Measuring one pair at a time…"));
    } else if (links_.isEmpty()) {
        note_->setText(tr("Measuring saturates each link for a quarter of a second."));
    } else if (const std::optional<Message> notice = stayAwakeNotice({links_.begin(), links_.end()})) {
        note_->setText(wording(*notice));
        setTone(note_, "warning");
    } else {
        note_->setText(tr("From the host of each row to the host of each column."));
    }
    table_->setVisible(shown.size() > 1);
    refreshTable(shown);
}

/// If links have failed, the last one's reason replaces the note below the table.
void LinkMatrix::refreshTable(const QList<const HostCard*>& cards) {
    const auto count = static_cast<int>(cards.size());
    QStringList names;
    for (const HostCard* card : cards) {
        names << card->host().connection.name.simplified();
    }
    table_->setRowCount(count);
    table_->setColumnCount(count);
    table_->setVerticalHeaderLabels(names);
    table_->setHorizontalHeaderLabels(names);
    table_->setMaximumWidth((count + 1) * maxLinkColumnWidth);
    table_->setFixedHeight(linkHeaderHeight + (count * linkRowHeight) +
                           table_->horizontalScrollBar()->sizeHint().height());
    for (int from = 0; from < count; ++from) {
        for (int to = 0; to < count; ++to) {
            const Link link = links_.value({cards[from]->host().key, cards[to]->host().key});
            auto* item = new QTableWidgetItem(from == to ? QString() : cellText(link));
            item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
            if (!link.failure.isEmpty()) {
                item->setForeground(theme_.colour("danger"));
                item->setToolTip(plainToolTip(link.failure));
                note_->setText(tr("From %1 to %2: %3").arg(names[from], names[to], link.failure));
                setTone(note_, "danger");
            }
            table_->setItem(from, to, item);
        }
    }
}

QString LinkMatrix::cellText(const Link& link) {
    if (!link.failure.isEmpty()) {
        return tr("no link");
    }
    if (!link.bytesPerSecond) {
        return countText({});
    }
    // A cell has no room for more, and the note below the table explains it.
    const QString route = link.route == LinkRoute::ThroughSsh ? tr("through SSH") : wording(routeText(link));
    return bandwidthText(link.bytesPerSecond) + "\n" + route;
}

} // namespace paceline

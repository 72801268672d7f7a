// CIV in plain C, for bots that search. Compile civ.c with your program, as C or as C++.
// It allocates nothing and keeps no state of its own, so threads can share it.
#ifndef CIV_H
#define CIV_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CIV_MILITARY, CIV_RELIGION, CIV_ECONOMY, CIV_SCIENCE, CIV_CULTURE, CIV_POLITICS, CIV_DOMAINS };
enum { CIV_MAX_PLAYERS = 4, CIV_MAX_ACTIONS = 80, CIV_MAX_NAME = 32, CIV_CARDS = 104 };
enum { CIV_MAX_NUMBERS = 116 };

// The first word of an action. An effect that is named alone, like "purge", is CIV_PERMANENT.
enum {
    CIV_END, CIV_PASS, CIV_PLAY, CIV_DISCARD, CIV_SCRAP, CIV_RECALL, CIV_TAKE, CIV_GIVE, CIV_KEEP,
    CIV_PICK, CIV_ATTACK, CIV_INQUISITION, CIV_EMBARGO, CIV_DISCOVERY, CIV_DEMOCRACY, CIV_PERMANENT,
    CIV_INSPIRATION
};

// What an action does not use is 0. An effect is known by its domain and its level.
typedef struct {
    uint8_t verb, domain, target, level;
} CivAction;

// Cards of a domain are alike, so a pile is a count for each domain.
typedef uint8_t CivPile[CIV_DOMAINS];

// A whole game. Copy it by assignment. Read any field, but change it only with civ_apply.
typedef struct {
    CivPile hands[CIV_MAX_PLAYERS], areas[CIV_MAX_PLAYERS];
    CivPile embargoes[CIV_MAX_PLAYERS], democracies[CIV_MAX_PLAYERS];
    CivPile discard;
    CivPile packets[CIV_MAX_PLAYERS], centre;  // of the draft
    uint8_t players, seat, round, hand_limit;
    uint8_t step, steps, plays;  // the mover owes `steps` actions with the verb `step`, then `plays`
    uint8_t give_to;
    uint8_t used_permanent, used_discard;  // a bit for each domain
    uint8_t forfeited;                     // a bit for each seat
    uint8_t ranks[CIV_MAX_PLAYERS];        // 0 until the game is over; then 1 is best
    uint8_t drawn, deck_size, deck[CIV_CARDS];
} CivGame;

// What one seat sees. In `game`, the deck and the other seats' hands and packets are empty.
typedef struct {
    CivGame game;
    uint8_t hand_sizes[CIV_MAX_PLAYERS];
} CivView;

// The state of a generator of random numbers. Any value is a good seed.
typedef uint64_t CivRandom;

// A number from 0 to limit - 1.
int civ_random(CivRandom *random, int limit);

// Starts a game for 2, 3 or 4 players.
void civ_deal(CivGame *game, int players, int draft, CivRandom *random);
// Writes the mover's actions in the protocol's order, and returns how many: 0 if the game is over.
int civ_legal(const CivGame *game, CivAction actions[CIV_MAX_ACTIONS]);
// The action must be legal. This is not checked.
void civ_apply(CivGame *game, CivAction action);
// Writes the protocol's name for the action, and returns `name`.
const char *civ_name(CivAction action, char name[CIV_MAX_NAME]);

// How many more cards of the domain the seat must play for hegemony.
int civ_missing(const CivGame *game, int seat, int domain);
// The ranks that the seats would get by their majorities, if the game ended now.
void civ_rank_by_majorities(const CivGame *game, uint8_t ranks[CIV_MAX_PLAYERS]);

// Chooses the mover's action in a game that is not over.
typedef CivAction CivPolicy(const CivGame *game, CivRandom *random);
CivAction civ_random_policy(const CivGame *game, CivRandom *random);
CivAction civ_greedy_policy(const CivGame *game, CivRandom *random);
// The rules of thumb of house:tactician. It reads only what the mover can see.
CivAction civ_tactician_policy(const CivGame *game, CivRandom *random);
// Plays `count` games from here, and writes each seat's mean score: 1 for a win, a share for a tie.
// Returns the number of actions made.
int64_t civ_playouts(const CivGame *game, int count, CivPolicy *policy, CivRandom *random,
                     double scores[CIV_MAX_PLAYERS]);

// The whole number that follows "key": in a message of the protocol, or 0 if there is none.
int civ_read_number(const char *message, const char *key);
// Reads a `decide` message that was sent to `seat`. Returns 0 if it is some other message.
int civ_read_view(CivView *view, const char *message, int seat);
// Guesses the hidden cards: writes a game that gives this view, and that some shuffle could have
// led to. Returns 0 if it finds none, which means that the view is not a real one.
int civ_sample(CivGame *game, const CivView *view, CivRandom *random);

// For learning, without the draft: the same numbers as in a dataset or an environment.
int civ_index(const CivGame *game, CivAction action);
void civ_observe(const CivGame *game, int seat, uint8_t numbers[CIV_MAX_NUMBERS]);

// A game in which one seat learns, and the others follow policies.
typedef struct {
    CivGame game;
    uint8_t seat, observation[CIV_MAX_NUMBERS], mask[CIV_MAX_NUMBERS];
    CivPolicy *policies[CIV_MAX_PLAYERS];
    CivRandom random;
} CivEpisode;
// Plays until `seat` is to move or the game is over, and writes `observation` and `mask`.
void civ_play_on(CivEpisode *episode);
// Makes the action with this index, and plays on. Returns 0 if it is not legal.
int civ_step(CivEpisode *episode, int index);

#ifdef __cplusplus
}
#endif
#endif

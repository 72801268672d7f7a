//! The model in native/, for Rust. native/civ.h explains every field and function.
#![allow(dead_code)]

use std::ffi::{c_char, c_int, CStr, CString};
use std::fmt;

pub type Pile = [u8; 6];

#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Action {
    pub verb: u8,
    pub domain: u8,
    pub target: u8,
    pub level: u8,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Game {
    pub hands: [Pile; 4],
    pub areas: [Pile; 4],
    pub embargoes: [Pile; 4],
    pub democracies: [Pile; 4],
    pub discard: Pile,
    pub packets: [Pile; 4],
    pub centre: Pile,
    pub players: u8,
    pub seat: u8,
    pub round: u8,
    pub hand_limit: u8,
    pub step: u8,
    pub steps: u8,
    pub plays: u8,
    pub give_to: u8,
    pub used_permanent: u8,
    pub used_discard: u8,
    pub forfeited: u8,
    pub ranks: [u8; 4],
    pub drawn: u8,
    pub deck_size: u8,
    pub deck: [u8; 104],
}

#[repr(C)]
pub struct View {
    pub game: Game,
    pub hand_sizes: [u8; 4],
}

#[repr(transparent)]
pub struct Random(pub u64);

pub type Policy = unsafe extern "C" fn(&Game, &mut Random) -> Action;
pub const AT_RANDOM: Policy = civ_random_policy;
pub const TACTICIAN: Policy = civ_tactician_policy;

extern "C" {
    fn civ_random(random: &mut Random, limit: c_int) -> c_int;
    fn civ_legal(game: &Game, actions: &mut [Action; 80]) -> c_int;
    fn civ_apply(game: &mut Game, action: Action);
    fn civ_name(action: Action, name: &mut [c_char; 32]) -> *const c_char;
    fn civ_random_policy(game: &Game, random: &mut Random) -> Action;
    fn civ_tactician_policy(game: &Game, random: &mut Random) -> Action;
    fn civ_playouts(game: &Game, count: c_int, policy: Policy, random: &mut Random, scores: &mut [f64; 4]) -> i64;
    fn civ_read_number(message: *const c_char, key: *const c_char) -> c_int;
    fn civ_read_view(view: &mut View, message: *const c_char, seat: c_int) -> c_int;
    fn civ_sample(game: &mut Game, view: &View, random: &mut Random) -> c_int;
}

impl Random {
    pub fn below(&mut self, limit: i32) -> i32 {
        unsafe { civ_random(self, limit) }
    }
}

impl Game {
    pub fn legal(&self) -> Vec<Action> {
        let mut actions = [Action::default(); 80];
        let count = unsafe { civ_legal(self, &mut actions) };
        actions[..count as usize].to_vec()
    }

    /// The action must come from `legal`. This is not checked.
    pub fn apply(&mut self, action: Action) {
        unsafe { civ_apply(self, action) }
    }

    pub fn choice_of(&self, policy: Policy, random: &mut Random) -> Action {
        assert_eq!(self.ranks[0], 0, "the game is over");
        unsafe { policy(self, random) }
    }

    pub fn playouts(&self, count: i32, policy: Policy, random: &mut Random) -> [f64; 4] {
        let mut scores = [0.0; 4];
        unsafe { civ_playouts(self, count, policy, random, &mut scores) };
        scores
    }
}

impl View {
    pub fn read(message: &str, seat: i32) -> Option<View> {
        let (message, mut view) = (CString::new(message).ok()?, unsafe { std::mem::zeroed() });
        (unsafe { civ_read_view(&mut view, message.as_ptr(), seat) } != 0).then_some(view)
    }

    pub fn sample(&self, random: &mut Random) -> Option<Game> {
        let mut game = self.game;
        (unsafe { civ_sample(&mut game, self, random) } != 0).then_some(game)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut name = [0; 32];
        out.write_str(&unsafe { CStr::from_ptr(civ_name(*self, &mut name)) }.to_string_lossy())
    }
}

pub fn read_number(message: &str, key: &str) -> i32 {
    let [message, key] = [message, key].map(|text| CString::new(text).unwrap_or_default());
    unsafe { civ_read_number(message.as_ptr(), key.as_ptr()) }
}

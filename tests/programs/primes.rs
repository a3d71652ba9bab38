//! Counts primes on a second thread. The time goes to `is_prime`, which is inlined.
use std::collections::BTreeMap;

#[inline(always)]
fn is_prime(n: u64) -> bool {
    (2..n).take_while(|d| d * d <= n).all(|d| n % d != 0)
}

#[inline(never)]
fn count_by_digit(limit: u64) -> BTreeMap<String, u32> {
    let mut counts = BTreeMap::new();
    for n in 2..limit {
        if is_prime(n) {
            *counts.entry((n % 10).to_string()).or_insert(0) += 1;
        }
    }
    counts
}

fn main() {
    let limit = 30_000 * std::env::args().count() as u64;
    let worker = std::thread::spawn(move || count_by_digit(limit));
    println!("{:?}", worker.join().unwrap());
}

"""Problems that need a large state, or a trick that avoids one."""

SIDES = {
    "aoc_2016_17": 400,  # The rooms are always 4 x 4, so this is the least length of the longest walk.
    "aoc_2023_23": 141,
    "leetcode_499": 100,
    "leetcode_2617": 316,
    "leetcode_2812": 400,
    "leetcode_3342": 750,
    "leetcode_3568": 20,
    "boj_1445": 50,
    "boj_1981": 100,
    "boj_4991": 20,
    "boj_9328": 100,
    "boj_13460": 10,
    "boj_16946": 1000,
    "atcoder_abc170_f": 1000,
    "atcoder_abc301_e": 300,
    "atcoder_abc339_d": 60,
    "atcoder_abc387_d": 1000,
    "codeforces_173b": 1000,
    "codeforces_1063b": 2000,
    "codeforces_1520g": 2000,
}

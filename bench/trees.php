<?php
// What Xdebug is run on: millions of small calls, many of them recursive.
class Node
{
    public $sides = [null, null];

    public function __construct(public $key)
    {
    }

    public function side($key)
    {
        return intval(strcmp($key, $this->key) > 0);
    }
}

function insert($node, $key)
{
    if ($node === null) {
        return new Node($key);
    }
    $side = $node->side($key);
    $node->sides[$side] = insert($node->sides[$side], $key);
    return $node;
}

function height($node)
{
    return $node ? 1 + max(height($node->sides[0]), height($node->sides[1])) : 0;
}

function grow($size)
{
    for ($root = null; $size > 0; $size--) {
        $root = insert($root, dechex(mt_rand()));
    }
    return $root;
}

mt_srand(7);
for ($round = (int) $argv[1]; $round > 0; $round--) {
    height(grow(100));
}

;; Gives each cell of a column the code of its text, from a hash table of the cells seen lately.
;; Only a cell that is not in the table is made into a string, by the host. See scanner.ts.
(module
  (import "host" "memory" (memory 1))
  (import "host" "codeOf" (func $codeOf (param $line i32) (result i32)))
  ;; The table has 2^17 slots, each with the address of an entry or with 0. The entries follow it in
  ;; the order in which they came. Each has 64 bytes: a cell's text padded to 48 bytes with zeros,
  ;; its length, its owner and its code.
  (import "host" "table" (global $table i32))
  (global $used (mut i32) (i32.const 0))

  ;; $cell points at the place where the column's first cell starts, less one, and the next line's
  ;; is $stride bytes on. $owner tells this column's cells from those of any other.
  (func (export "encode")
    (param $cell i32) (param $stride i32) (param $lines i32) (param $owner i32) (param $out i32)
    (local $line i32) (local $start i32) (local $length i32) (local $slot i32) (local $entry i32)
    (local $place i32) (local $code i32) (local $key i64) (local $left v128) (local $mixed v128)
    (local $a v128) (local $b v128) (local $c v128)

    (loop $eachLine
      (if (i32.eq (local.get $line) (local.get $lines)) (then (return)))
      (local.set $start (i32.add (i32.load (local.get $cell)) (i32.const 1)))
      (local.set $length (i32.sub (i32.load offset=4 (local.get $cell)) (local.get $start)))

      (block $found
        (if (i32.gt_u (local.get $length) (i32.const 48))
          (then
            (local.set $code (call $codeOf (local.get $line)))
            (br $found)))

        ;; In each lane, how many bytes of the cell are left from there on.
        (local.set $left
          (i8x16.sub (i8x16.splat (local.get $length)) (v128.const i8x16 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)))
        (local.set $a
          (v128.and (v128.load (local.get $start)) (i8x16.gt_s (local.get $left) (i8x16.splat (i32.const 0)))))
        (local.set $b
          (v128.and (v128.load offset=16 (local.get $start)) (i8x16.gt_s (local.get $left) (i8x16.splat (i32.const 16)))))
        (local.set $c
          (v128.and (v128.load offset=32 (local.get $start)) (i8x16.gt_s (local.get $left) (i8x16.splat (i32.const 32)))))
        (local.set $key
          (i64.or (i64.extend_i32_u (local.get $length)) (i64.shl (i64.extend_i32_u (local.get $owner)) (i64.const 32))))

        ;; Multiplicative hashing, of which the highest bits are the best.
        (local.set $mixed
          (i64x2.add (local.get $a) (i64x2.add (i64x2.shl (local.get $b) (i32.const 1)) (i64x2.shl (local.get $c) (i32.const 2)))))
        (local.set $slot
          (i32.wrap_i64
            (i64.shr_u
              (i64.add
                (i64.mul (i64.add (i64x2.extract_lane 0 (local.get $mixed)) (local.get $key)) (i64.const 0x9e3779b97f4a7c15))
                (i64.mul (i64x2.extract_lane 1 (local.get $mixed)) (i64.const 0xc2b2ae3d27d4eb4f)))
              (i64.const 47))))

        (loop $eachSlot
          (local.set $place (i32.add (global.get $table) (i32.shl (local.get $slot) (i32.const 2))))
          (local.set $entry (i32.load (local.get $place)))
          (if (local.get $entry)
            (then
              (local.set $code (i32.load offset=56 (local.get $entry)))
              (br_if $found
                (i32.and
                  (i64.eq (i64.load offset=48 (local.get $entry)) (local.get $key))
                  (i32.eqz
                    (v128.any_true
                      (v128.or
                        (v128.xor (local.get $a) (v128.load (local.get $entry)))
                        (v128.or
                          (v128.xor (local.get $b) (v128.load offset=16 (local.get $entry)))
                          (v128.xor (local.get $c) (v128.load offset=32 (local.get $entry)))))))))
              (local.set $slot (i32.and (i32.add (local.get $slot) (i32.const 1)) (i32.const 0x1ffff)))
              (br $eachSlot))))

        (local.set $entry
          (i32.add (i32.add (global.get $table) (i32.const 0x80000)) (i32.shl (global.get $used) (i32.const 6))))
        (i32.store (local.get $place) (local.get $entry))
        (local.set $code (call $codeOf (local.get $line)))
        (v128.store (local.get $entry) (local.get $a))
        (v128.store offset=16 (local.get $entry) (local.get $b))
        (v128.store offset=32 (local.get $entry) (local.get $c))
        (i64.store offset=48 (local.get $entry) (local.get $key))
        (i32.store offset=56 (local.get $entry) (local.get $code))

        ;; Once it is half full, the table starts afresh.
        (global.set $used (i32.and (i32.add (global.get $used) (i32.const 1)) (i32.const 0xffff)))
        (if (i32.eqz (global.get $used))
          (then (memory.fill (global.get $table) (i32.const 0) (i32.const 0x80000)))))

      (i32.store (i32.add (local.get $out) (i32.shl (local.get $line) (i32.const 2))) (local.get $code))
      (local.set $cell (i32.add (local.get $cell) (local.get $stride)))
      (local.set $line (i32.add (local.get $line) (i32.const 1)))
      (br $eachLine))))

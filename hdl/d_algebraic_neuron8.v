// Module d_algebraic_neuron8, written by f3hw: "d-algebraic neuron, Q = 0.97, 8 bits"
//
// A free-running pipeline from x to y.
// Latency: 7 clocks. Interval between samples: 1.
//
// Inputs
//   x[7:0]  "x": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   y[7:0]  "y": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module d_algebraic_neuron8(x, y, clk);
  input [7:0] x;
  wire [7:0] x;
  output [7:0] y;
  reg [7:0] y = 8'h00;
  input clk;
  wire clk;
  wire [15:0] _00_;
  wire [10:0] _01_;
  wire [30:0] _02_;
  wire [9:0] _03_;
  wire [2:0] _04_;
  wire [8:0] _05_;
  wire [18:0] _06_;
  wire [10:0] _07_;
  wire [19:0] _08_;
  wire [2:0] _09_;
  wire [19:0] _10_;
  wire [10:0] _11_;
  wire [21:0] _12_;
  wire [21:0] _13_;
  wire [21:0] _14_;
  wire [9:0] _15_;
  wire [27:0] _16_;
  wire [10:0] _17_;
  wire [4:0] _18_;
  wire [22:0] _19_;
  wire [18:0] _20_;
  wire [10:0] _21_;
  (* keep = 32'd1 *)
  wire [10:0] _add6;
  reg [10:0] _add6_1 = 11'h000;
  (* keep = 32'd1 *)
  wire [21:0] _chain11;
  (* keep = 32'd1 *)
  wire [26:0] _chain13;
  (* keep = 32'd1 *)
  wire [18:0] _chain19;
  (* keep = 32'd1 *)
  wire [29:0] _chain25;
  (* keep = 32'd1 *)
  wire [17:0] _chain6;
  wire _guard19;
  wire _guard6;
  wire _is_known;
  wire \_._is_known$36 ;
  wire \_._is_known$38 ;
  wire \_._is_known$41 ;
  wire \_._is_known$43 ;
  wire \_._is_known$47 ;
  wire \_._is_known$49 ;
  wire \_._is_known$51 ;
  wire \_._is_known$55 ;
  wire \_._is_known$57 ;
  wire \_._is_known$59 ;
  wire \_._is_known$62 ;
  wire \_._is_known$64 ;
  wire \_._is_known$67 ;
  wire [15:0] _known;
  wire [10:0] \_._known$37 ;
  wire [9:0] \_._known$39 ;
  wire [10:0] \_._known$42 ;
  wire [4:0] \_._known$45 ;
  wire [18:0] \_._known$48 ;
  wire [10:0] \_._known$50 ;
  wire [10:0] \_._known$53 ;
  wire [9:0] \_._known$56 ;
  wire [2:0] \_._known$58 ;
  wire [8:0] \_._known$60 ;
  wire [10:0] \_._known$63 ;
  wire [19:0] \_._known$66 ;
  wire [2:0] \_._known$68 ;
  reg [20:0] _multiply16 = 21'h000000;
  reg [20:0] _multiply22 = 21'h000000;
  reg [20:0] _multiply9 = 21'h000000;
  reg [4:0] _shift14_2 = 5'h00;
  (* init = 20'b000000000000000xxxxx *)
  wire [19:0] _shift18_2;
  reg [10:0] _subtract11_4 = 11'h000;
  reg [10:0] _subtract15_3 = 11'h000;
  reg [10:0] _subtract15_4 = 11'h000;
  reg [10:0] _subtract21_3 = 11'h000;
  reg [10:0] _subtract21_4 = 11'h000;
  reg [10:0] _subtract21_5 = 11'h000;
  (* keep = 32'd1 *)
  wire [10:0] _subtract8;
  reg [10:0] _subtract8_2 = 11'h000;
  reg [14:0] _22_ = 15'h0000;
  always @(posedge clk)
    _22_ <= _chain13[14:0];
  assign _shift18_2[19:5] = _22_;
  assign _00_ = { _chain25[29:19], 5'h00 } ^ { _chain25[29:19], 5'h00 };
  assign _is_known = _00_ === 1'h0;
  assign _known = _is_known ? { _chain25[29:19], 5'h00 } : 16'h0000;
  assign _11_ = _chain25[29:19] ^ _chain25[29:19];
  assign \_._is_known$36  = _11_ === 1'h0;
  assign \_._known$37  = \_._is_known$36  ? _chain25[29:19] : 11'h000;
  assign _15_ = _chain19[14:5] ^ _chain19[14:5];
  assign \_._is_known$38  = _15_ === 1'h0;
  assign \_._known$39  = \_._is_known$38  ? _chain19[14:5] : 10'h000;
  assign { _16_[27], _chain13 } = { 11'h400, _known } - { \_._known$39 , 5'h00, \_._known$37  };
  assign _17_ = _multiply9[20:10] ^ _multiply9[20:10];
  assign \_._is_known$41  = _17_ === 1'h0;
  assign \_._known$42  = \_._is_known$41  ? _multiply9[20:10] : 11'h000;
  assign _18_ = _shift14_2 ^ _shift14_2;
  assign \_._is_known$43  = _18_ === 1'h0;
  assign \_._known$45  = \_._is_known$43  ? _shift14_2 : 5'h00;
  assign { _19_[22], _chain11 } = 22'h200400 - { \_._known$45 , \_._known$42  };
  assign _20_ = { _multiply22[20:10], 8'h00 } ^ { _multiply22[20:10], 8'h00 };
  assign \_._is_known$47  = _20_ === 1'h0;
  assign \_._known$48  = \_._is_known$47  ? { _multiply22[20:10], 8'h00 } : 19'h00000;
  assign _21_ = _multiply22[20:10] ^ _multiply22[20:10];
  assign \_._is_known$49  = _21_ === 1'h0;
  assign \_._known$50  = \_._is_known$49  ? _multiply22[20:10] : 11'h000;
  assign _01_ = _add6_1 ^ _add6_1;
  assign \_._is_known$51  = _01_ === 1'h0;
  assign \_._known$53  = \_._is_known$51  ? _add6_1 : 11'h000;
  assign { _02_[30], _chain25 } = { 11'h400, \_._known$48  } - { \_._known$53 , 8'h00, \_._known$50  };
  assign _03_ = { x, 2'h0 } ^ { x, 2'h0 };
  assign \_._is_known$55  = _03_ === 1'h0;
  assign \_._known$56  = \_._is_known$55  ? { x, 2'h0 } : 10'h000;
  assign _04_ = { _chain19[18], _add6[1:0] } ^ { _chain19[18], _add6[1:0] };
  assign \_._is_known$57  = _04_ === 1'h0;
  assign \_._known$58  = \_._is_known$57  ? { _chain19[18], _add6[1:0] } : 3'h0;
  assign _05_ = _chain25[17:9] ^ _chain25[17:9];
  assign \_._is_known$59  = _05_ === 1'h0;
  assign \_._known$60  = \_._is_known$59  ? _chain25[17:9] : 9'h000;
  assign _guard6 = 1'h0 >> \_._known$56 ;
  assign { _06_[18], _chain6[17:9], _add6[10:2] } = { \_._known$60 , 1'h0, \_._known$56 [9:2] } + { 1'h1, _guard6, 7'h00, \_._known$58 [2] };
  assign _07_ = _subtract8_2 ^ _subtract8_2;
  assign \_._is_known$62  = _07_ === 1'h0;
  assign \_._known$63  = \_._is_known$62  ? _subtract8_2 : 11'h000;
  assign _08_ = { _shift18_2[19:5], 5'h00 } ^ { _shift18_2[19:5], 5'h00 };
  assign \_._is_known$64  = _08_ === 1'h0;
  assign \_._known$66  = \_._is_known$64  ? { _shift18_2[19:5], 5'h00 } : 20'h00000;
  assign _09_ = x[7:5] ^ x[7:5];
  assign \_._is_known$67  = _09_ === 1'h0;
  assign \_._known$68  = \_._is_known$67  ? x[7:5] : 3'h0;
  assign _guard19 = 1'h0 >> \_._known$63 ;
  assign { _10_[19], _chain19[18], _add6[1:0], _chain19[15:0] } = { \_._known$68 , 9'h000, \_._known$63 [10:5] } + { _guard19, 3'h1, \_._known$66 [19:5] };
  assign _12_ = _subtract8_2 * _subtract8_2;
  assign _13_ = _subtract11_4 * _subtract15_4;
  assign _14_ = _multiply16[20:10] * _subtract21_5;
  always @(posedge clk)
    _add6_1 <= _add6;
  always @(posedge clk)
    _subtract8_2 <= _chain25[29:19];
  always @(posedge clk)
    _multiply9 <= _12_[20:0];
  always @(posedge clk)
    _shift14_2 <= _chain13[14:10];
  always @(posedge clk)
    _subtract11_4 <= _chain11[10:0];
  always @(posedge clk)
    _subtract15_3 <= _chain11[21:11];
  always @(posedge clk)
    _subtract15_4 <= _subtract15_3;
  always @(posedge clk)
    _multiply16 <= _13_[20:0];
  always @(posedge clk)
    _subtract21_3 <= _chain13[26:16];
  always @(posedge clk)
    _subtract21_4 <= _subtract21_3;
  always @(posedge clk)
    _subtract21_5 <= _subtract21_4;
  always @(posedge clk)
    _multiply22 <= _14_[20:0];
  always @(posedge clk)
    y <= _chain6[17:10];
  assign _subtract8 = _chain25[29:19];
  assign _chain6[8:0] = _add6[10:2];
  assign _chain19[17:16] = _add6[1:0];
  assign _shift18_2[4:0] = 5'h00;
  assign _16_[26:0] = _chain13;
  assign _19_[21:0] = _chain11;
  assign _02_[29:0] = _chain25;
  assign _06_[17:0] = { _chain6[17:9], _add6[10:2] };
  assign _10_[18:0] = { _chain19[18], _add6[1:0], _chain19[15:0] };
endmodule
/* verilator lint_restore */
